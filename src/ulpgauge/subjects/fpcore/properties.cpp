#include "ulpgauge/subjects/fpcore/properties.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "ulpgauge/number/rational.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge::fpcore {
namespace {

constexpr std::uint64_t max_exponent_bits = 20;
static_assert(Format::ieee(max_exponent_bits, 2).emax == Format::max_exponent);

constexpr auto named_formats =
    std::to_array<std::pair<std::string_view, Format>>({{"binary16", Format::binary16()},
                                                        {"bfloat16", Format::bfloat16()},
                                                        {"binary32", Format::binary32()},
                                                        {"binary64", Format::binary64()},
                                                        {"binary80", Format::binary80()},
                                                        {"binary128", Format::binary128()}});

Format read_format(const Datum& datum) {
  for (const auto& [name, format] : named_formats) {
    if (datum.is(name)) {
      return format;
    }
  }
  if (datum.is_form("float") && datum.items.size() == 3) {
    const std::uint64_t exponent_bits = parse_count(datum.items[1].text).value_or(0);
    const std::uint64_t all_bits = parse_count(datum.items[2].text).value_or(0);
    const std::uint64_t bits = all_bits - std::min(all_bits, exponent_bits);
    if (exponent_bits >= 2 && exponent_bits <= max_exponent_bits && bits >= Format::min_precision &&
        bits <= Format::max_precision) {
      return Format::ieee(static_cast<int>(exponent_bits), static_cast<int>(bits));
    }
  }
  throw Unsupported{datum.is_list() ? "this :precision" : "the precision " + quote(datum.text)};
}

} // namespace

Properties::Properties(const Datum& list, std::size_t first) {
  const auto items = std::span(list.items).subspan(first);
  std::size_t k = 0;
  for (; k < items.size() && items[k].is_key(); k += 2) {
    if (k + 1 == items.size()) {
      throw Malformed(items[k], "the property " + quote(items[k].text) + " has no value");
    }
  }
  pairs = items.first(k);
  rest = items.subspan(k);
}

const Datum* Properties::find(std::string_view key) const {
  for (std::size_t k = 0; k < pairs.size(); k += 2) {
    if (pairs[k].is(key)) {
      return &pairs[k + 1];
    }
  }
  return nullptr;
}

std::optional<Precision> Properties::precision() const {
  const Datum* const given = find(":precision");
  if (given != nullptr && (given->is("real") || given->is("integer"))) {
    return Precision{given->is("real") ? Precision::Kind::real : Precision::Kind::integer};
  }
  if (const Datum* mode = find(":round"); mode != nullptr && !mode->is("nearestEven")) {
    throw Unsupported{"the rounding mode " + quote(mode->text)};
  }
  return given != nullptr ? std::optional(Precision{.format = read_format(*given)}) : std::nullopt;
}

Annotated::Annotated(const Datum& list, std::size_t first) : Properties(list, first) {
  if (rest.empty()) {
    throw Malformed(list, "the expression is missing");
  }
  if (rest.size() > 1) {
    throw Malformed(rest[1], "nothing may follow the expression");
  }
}

} // namespace ulpgauge::fpcore
