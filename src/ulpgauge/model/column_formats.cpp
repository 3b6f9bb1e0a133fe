#include "ulpgauge/model/column_formats.hpp"

#include <algorithm>

namespace ulpgauge {

std::vector<Format> column_formats(std::span<const Group> groups, const Format& subject) {
  std::vector<Format> formats;
  for (const Group& group : groups) {
    formats.insert(formats.end(), group.columns.size(), group.format.value_or(subject));
  }
  return formats;
}

std::vector<Format> output_formats(const Kernel& kernel, const Format& subject) {
  std::vector<Format> formats = column_formats(kernel.outputs, subject);
  for (std::size_t k = 0; k < formats.size() && kernel.subject.has_tape(); ++k) {
    formats[k] = kernel.subject.output_format(k, subject);
  }
  return formats;
}

Format widest_format(std::span<const Format> formats) {
  Format widest = formats.empty() ? Format::binary64() : formats.front();
  for (const Format& format : formats) {
    if (!widest.includes(format)) {
      widest = format.includes(widest) ? format
                                       : Format{std::max(widest.precision, format.precision),
                                                std::min(widest.emin, format.emin),
                                                std::max(widest.emax, format.emax), true};
    }
  }
  return widest;
}

std::vector<Node> add_columns(TapeBuilder& builder, std::span<const Group> groups) {
  std::vector<Node> nodes;
  for (const Group& group : groups) {
    const Rounding rounding = group.format ? fixed_rounding(*group.format) : Rounding::subject;
    std::ranges::copy(builder.inputs(group.columns.size(), rounding), std::back_inserter(nodes));
  }
  return nodes;
}

} // namespace ulpgauge
