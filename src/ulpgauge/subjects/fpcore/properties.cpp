#include "ulpgauge/subjects/fpcore/properties.hpp"

#include <charconv>

#include "ulpgauge/support/text.hpp"

namespace ulpgauge::fpcore {
namespace {

int whole_number(const Datum& datum) {
  int value = 0;
  const char* const end = datum.text.data() + datum.text.size();
  return std::from_chars(datum.text.data(), end, value).ptr == end ? value : 0;
}

Format read_precision(const Datum& datum) {
  if (datum.is("binary32") || datum.is("binary64")) {
    return Format::parse(datum.text);
  }
  if (datum.items.size() == 3 && datum.items[0].is("float")) {
    const int exponent_bits = whole_number(datum.items[1]);
    const long bits = static_cast<long>(whole_number(datum.items[2])) - exponent_bits;
    if (exponent_bits == 8 && bits == 24) {
      return Format::binary32();
    }
    if ((datum.items[1].is("11") || datum.items[1].is("15")) && bits >= Format::min_precision &&
        bits <= Format::max_precision) {
      const int emax = (1 << (exponent_bits - 1)) - 1;
      return {static_cast<int>(bits), 1 - emax, emax, exponent_bits != 11 || bits != 53};
    }
  }
  throw Unsupported{datum.is_list() ? "this :precision" : "the precision " + quote(datum.text)};
}

} // namespace

Annotated::Annotated(const Datum& list, std::size_t first) {
  const auto rest = std::span(list.items).subspan(first);
  std::size_t k = 0;
  for (; k < rest.size() && rest[k].kind == Datum::Kind::atom && rest[k].text[0] == ':'; k += 2) {
    if (k + 1 == rest.size()) {
      throw Malformed(rest[k], "the property " + quote(rest[k].text) + " has no value");
    }
  }
  if (k == rest.size()) {
    throw Malformed(list, "the expression is missing");
  }
  if (k + 1 < rest.size()) {
    throw Malformed(rest[k + 1], "nothing may follow the expression");
  }
  properties = rest.first(k);
  body = &rest[k];
}

const Datum* Annotated::find(std::string_view key) const {
  for (std::size_t k = 0; k < properties.size(); k += 2) {
    if (properties[k].is(key)) {
      return &properties[k + 1];
    }
  }
  return nullptr;
}

bool Annotated::is_real() const {
  const Datum* const precision = find(":precision");
  return precision != nullptr && precision->is("real");
}

std::optional<Format> Annotated::format() const {
  if (const Datum* mode = find(":round"); mode != nullptr && !mode->is("nearestEven")) {
    throw Unsupported{"the rounding mode " + quote(mode->text)};
  }
  const Datum* precision = find(":precision");
  return precision != nullptr ? std::optional(read_precision(*precision)) : std::nullopt;
}

} // namespace ulpgauge::fpcore
