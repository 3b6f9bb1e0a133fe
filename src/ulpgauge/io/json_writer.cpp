#include "ulpgauge/io/json_writer.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "ulpgauge/number/numeral.hpp"

namespace ulpgauge::json {
namespace {

Text rounded(double number, mpfr_rnd_t direction) {
  return std::isfinite(number) ? Text{to_decimal(number, 17, direction)} : text_of(number);
}

} // namespace

Text text_of(std::string_view string) {
  return {nlohmann::json(string).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace),
          string.size() <= 32};
}

Text text_of(double number) {
  const std::string text = std::isnan(number) ? "nan" : fmt::format("{}", number == 0 ? 0 : number);
  return std::isfinite(number) ? Text{text} : text_of(text);
}

Text lower_bound(double number) { return rounded(number, MPFR_RNDD); }
Text upper_bound(double number) { return rounded(number, MPFR_RNDU); }

Text enclosed(const std::vector<Text>& items, std::string_view brackets) {
  const bool is_one_line = items.size() <= 4 && std::ranges::all_of(items, &Text::is_short);
  std::string text(1, brackets.front());
  for (const Text& item : items) {
    if (&item != items.data()) {
      text += is_one_line ? ", " : ",";
    }
    // Strings have their line breaks escaped, so each one here starts a line to indent.
    for (const char letter : is_one_line ? item.text : '\n' + item.text) {
      text += letter;
      text.append(letter == '\n' ? 2 : 0, ' ');
    }
  }
  return {text + (is_one_line ? "" : "\n") + brackets.back(), items.empty()};
}

void Object::text_or_null(std::string_view key, const std::string& text) {
  (*this)(key, text.empty() ? Text() : text_of(text));
}

Object outward(const DoubleInterval& enclosure) {
  return Object()("lo", lower_bound(enclosure.lo))("hi", upper_bound(enclosure.hi));
}

} // namespace ulpgauge::json
