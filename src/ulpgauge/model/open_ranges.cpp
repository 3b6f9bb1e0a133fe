#include "ulpgauge/model/open_ranges.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "ulpgauge/model/column_formats.hpp"
#include "ulpgauge/number/numeral.hpp"
#include "ulpgauge/number/round_outward.hpp"
#include "ulpgauge/support/error.hpp"
#include "ulpgauge/support/text.hpp"
#include "ulpgauge/tape/tracer.hpp"

namespace ulpgauge {
namespace {

constexpr double share_of_zeros = 1.0 / 64;
constexpr double largest_count = 0x1p53 - 1;

Traced constant(const Real& value) {
  return Traced::of(TraceScope::builder().literal(to_hex(value), Rounding::subject));
}

} // namespace

OpenRanges::OpenRanges(const Signature& kernel, const Format& format, DomainBuilder& builder)
    : builder_(&builder), names_(columns_of(kernel.inputs)),
      formats_(column_formats(kernel.inputs, format)) {
  for (const Group& group : kernel.inputs) {
    is_count_.insert(is_count_.end(), group.columns.size(), group.role == Role::count);
  }
}

void OpenRanges::set(std::size_t column, const Real& lo, const Real& hi, bool is_open) {
  const std::string& name = names_[column];
  if (is_count_[column]) {
    if (std::ceil(lo.to_double()) > hi) {
      throw InputError("no whole number lies in the range of the integer " + quote(name));
    }
    builder_->range(name, std::max(std::ceil(lo.to_double()), 0.0),
                    std::min(std::floor(hi.to_double()), largest_count));
    return;
  }
  if (!is_open) {
    builder_->range(name, lo, hi);
    return;
  }
  const Format& format = formats_[column];
  const Real largest = largest_finite(format);
  const Real smallest = Real::power_of_two(format.emin - format.precision + 1);
  spread_.push_back({column, std::max(lo, -largest), std::min(hi, largest)});
  builder_->binades(name, std::max({smallest, lo, -hi}), std::min(std::max(-lo, hi), largest),
                    true);
}

/// The builder's recipe gives each such column either sign. This one turns a value round if it is
/// outside the range, and replaces it by zero on a choice that a further coordinate makes.
Domain OpenRanges::build() const {
  Domain domain = builder_->build();
  if (spread_.empty()) {
    return domain;
  }
  TapeBuilder builder;
  const TraceScope tracing(builder);
  std::vector<Node> arguments = builder.inputs(domain.coordinates.size());
  std::vector<std::optional<Traced>> choices;
  for (const Spread& range : spread_) {
    choices.emplace_back();
    if (range.lo <= 0 && range.hi >= 0) {
      choices.back() = Traced::of(builder.input());
      domain.coordinates.emplace_back();
    }
  }
  // A table's cells come after all the coordinates.
  std::ranges::copy(builder.inputs(domain.recipe.input_count - arguments.size()),
                    std::back_inserter(arguments));
  std::vector<Node> outputs = builder.splice(domain.recipe, arguments);
  for (std::size_t k = 0; k < spread_.size(); ++k) {
    const auto& [column, lo, hi] = spread_[k];
    Traced value = Traced::of(outputs[column]);
    if (-lo != hi) {
      value = select(-lo < hi ? value < constant(lo) : constant(hi) < value, -value, value);
    }
    outputs[column] = (choices[k] ? select(*choices[k] < share_of_zeros, 0, value) : value).node();
    domain.box[column] = round_outward({lo, hi});
  }
  domain.recipe = builder.finish(outputs);
  return domain;
}

std::string open_ranges_note(const std::vector<std::string>& columns) {
  return columns.empty()
             ? ""
             : fmt::format("{} {} no finite range, so samples cover every binade of "
                           "the format, with the signs allowed, and zero",
                           printable(join(columns, ", ")), columns.size() == 1 ? "has" : "have");
}

} // namespace ulpgauge
