#include "ulpgauge/io/table/spelling.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdint>

#include "ulpgauge/io/table/limits.hpp"
#include "ulpgauge/number/numeral.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge::table {
namespace {

constexpr auto npos = std::string_view::npos;

bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool all_digits(std::string_view text) { return std::all_of(text.begin(), text.end(), is_digit); }

std::string_view without_sign(std::string_view text) {
  return text.substr(text.starts_with('-') || text.starts_with('+') ? 1 : 0);
}

void replace_all(std::string& text, std::string_view from, std::string_view to) {
  for (std::size_t at = text.find(from); at != npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
}

template <class T> std::optional<T> parse_whole_of(std::string_view text) {
  T value{};
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value);
  return error == std::errc() && stop == end ? std::optional(value) : std::nullopt;
}

constexpr std::uint8_t not_hex = 16;
constexpr auto hex_digits = [] {
  std::array<std::uint8_t, 256> values{};
  values.fill(not_hex);
  for (std::uint8_t digit = 0; digit < 16; ++digit) {
    values.at(static_cast<unsigned char>("0123456789abcdef"[digit])) = digit;
    values.at(static_cast<unsigned char>("0123456789ABCDEF"[digit])) = digit;
  }
  return values;
}();

/// What follows "0x", where that is exactly zero or a normal number of the format.
std::optional<double> parse_exact_hex(std::string_view text, const Format& format) {
  std::uint64_t significand = 0;
  int digits = 0;
  int whole_digits = -1;
  std::size_t at = 0;
  for (; at < text.size() && digits < 16; ++at) {
    const std::uint8_t digit = hex_digits[static_cast<unsigned char>(text[at])];
    if (digit != not_hex) {
      significand = significand * 16 + digit;
      ++digits;
    } else if (text[at] == '.' && whole_digits < 0) {
      whole_digits = digits;
    } else {
      break;
    }
  }
  if (digits == 0 || at + 1 >= text.size() || (text[at] != 'p' && text[at] != 'P')) {
    return std::nullopt;
  }
  const auto size = parse_whole_of<std::uint16_t>(without_sign(text.substr(at + 1)));
  if (!size) {
    return std::nullopt;
  }
  if (significand == 0) {
    return 0.0;
  }
  const int exponent =
      (text[at + 1] == '-' ? -*size : *size) - (whole_digits < 0 ? 0 : 4 * (digits - whole_digits));
  const int width = 64 - std::countl_zero(significand);
  const int binade = exponent + width - 1;
  if (width - std::countr_zero(significand) > format.precision || binade < format.emin ||
      binade > format.emax) {
    return std::nullopt;
  }
  return std::ldexp(static_cast<double>(significand), exponent);
}

std::optional<double> parse_unsigned(std::string_view text, const Format& format) {
  if (text.starts_with("0x") || text.starts_with("0X")) {
    return parse_exact_hex(text.substr(2), format);
  }
  if (text.empty() || !(is_digit(text[0]) || text[0] == '.')) {
    return std::nullopt;
  }
  // Straight to the format: rounding to binary64 on the way to binary32 would round twice.
  if (format == Format::binary32()) {
    return parse_whole_of<float>(text);
  }
  return parse_whole_of<double>(text);
}

} // namespace

std::string c_spelling(std::string_view cell) {
  std::string text = lower_case(cell);
  replace_all(text, "\u2212", "-");
  replace_all(text, "\u221E", "inf");
  std::replace(text.begin(), text.end(), ',', '.');
  const std::string_view body = without_sign(text);
  if ((body.starts_with("nan(") && body.ends_with(')')) || body.starts_with("1.#qnan") ||
      body.starts_with("1.#snan") || body.starts_with("1.#ind")) {
    return "nan";
  }
  if (body.starts_with("1.#inf")) {
    return text.starts_with('-') ? "-inf" : "inf";
  }
  const std::size_t mark = text.find_first_not_of("0123456789.", text.size() - body.size());
  if (mark == npos) {
    return text;
  }
  if (text[mark] == 'd' || text[mark] == 'q') {
    text[mark] = 'e';
  } else if ((text[mark] == '+' || text[mark] == '-') && text.size() - mark == 4 &&
             text.find('.') < mark) {
    // Fortran drops the letter to make room for a third digit.
    text.insert(mark, 1, 'e');
  }
  return text;
}

bool is_number(std::string_view cell) {
  return cell.size() <= max_number_bytes && !cell.ends_with(',') &&
         parse_number(c_spelling(cell), Format::binary64()).has_value();
}

bool may_group_thousands(std::string_view cell) {
  cell = without_sign(cell);
  const std::size_t comma = cell.find(',');
  return comma >= 1 && comma <= 3 && cell.size() == comma + 4 && cell[0] != '0' &&
         all_digits(cell.substr(0, comma)) && all_digits(cell.substr(comma + 1));
}

std::optional<double> parse_quickly(std::string_view text, const Format& format) {
  if (format != Format::binary32() && format != Format::binary64()) {
    return std::nullopt;
  }
  const std::optional<double> size = parse_unsigned(without_sign(text), format);
  return size && text.starts_with('-') ? -*size : size;
}

} // namespace ulpgauge::table
