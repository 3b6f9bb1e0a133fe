#include "ulpgauge/io/table/spelling.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstdint>

#include <boost/algorithm/string/replace.hpp>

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

/// What follows "0x", if it is as %a prints a normal double. from_chars is slow on hex.
std::optional<double> parse_printed_hex(std::string_view text) {
  if (!text.starts_with("1.")) {
    return std::nullopt;
  }
  const char* const end = text.data() + text.size();
  std::uint64_t fraction = 0;
  std::uint64_t power = 0;
  const char* const mark = std::from_chars(text.data() + 2, end, fraction, 16).ptr;
  const auto bits = 4 * (mark - text.data() - 2);
  const std::string_view tail(mark, end);
  if (bits > 52 || tail.size() < 3 || tail.size() > 6 ||
      !(tail.starts_with("p+") || tail.starts_with("p-")) ||
      std::from_chars(mark + 2, end, power).ptr != end || power > 1022) {
    return std::nullopt;
  }
  return std::bit_cast<double>((tail[1] == '-' ? 1023 - power : 1023 + power) << 52U |
                               fraction << (52 - bits));
}

template <class T> std::optional<double> parse_unsigned(std::string_view text) {
  const bool is_hex = text.starts_with("0x") || text.starts_with("0X");
  text.remove_prefix(is_hex ? 2 : 0);
  const auto exact = is_hex ? parse_printed_hex(text) : std::nullopt;
  if (exact && static_cast<T>(*exact) == *exact) {
    return exact;
  }
  // from_chars would also take a second sign, "inf", "nan" and, in libstdc++ 12, "1p+-2".
  if (text.empty() || !(is_digit(text[0]) || text[0] == '.') ||
      (is_hex && text.find("+-") != npos)) {
    return std::nullopt;
  }
  T value{};
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(
      text.data(), end, value, is_hex ? std::chars_format::hex : std::chars_format::general);
  return error == std::errc() && stop == end ? std::optional<double>(value) : std::nullopt;
}

} // namespace

std::string c_spelling(std::string_view cell) {
  std::string text = lower_case(cell);
  boost::replace_all(text, "\u2212", "-");
  boost::replace_all(text, "\u221E", "inf");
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
    // Fortran writes 1.0E-100 as 1.0-100, to make room for the exponent's third digit.
    text.insert(mark, 1, 'e');
  }
  return text;
}

bool is_number(std::string_view cell) {
  return cell.size() <= max_number_bytes && !cell.ends_with(',') &&
         parse_number(c_spelling(cell), Format::binary64()).has_value();
}

bool is_spreadsheet_error(std::string_view cell) {
  const bool has_small_letter =
      std::ranges::any_of(cell, [](char c) { return c >= 'a' && c <= 'z'; });
  return cell.size() > 1 && cell[0] == '#' && cell.find_first_of(" -=*") != 1 &&
         !is_number(cell.substr(1)) && (!has_small_letter || cell.ends_with('!'));
}

bool may_group_thousands(std::string_view cell) {
  cell = without_sign(cell);
  const std::size_t comma = cell.find(',');
  return comma >= 1 && comma <= 3 && cell.size() == comma + 4 && cell[0] != '0' &&
         all_digits(cell.substr(0, comma)) && all_digits(cell.substr(comma + 1));
}

std::optional<double> parse_quickly(std::string_view text, const Format& format) {
  if (format.gradual().emulated) {
    return std::nullopt;
  }
  // Straight to the format: rounding to binary64 on the way to binary32 would round twice.
  const auto magnitude = format.gradual() == Format::binary32()
                             ? parse_unsigned<float>(without_sign(text))
                             : parse_unsigned<double>(without_sign(text));
  return magnitude && text.starts_with('-') ? -*magnitude : magnitude;
}

} // namespace ulpgauge::table
