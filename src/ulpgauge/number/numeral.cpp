#include "ulpgauge/number/numeral.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <new>

#include <fmt/core.h>

#include "ulpgauge/number/double_numerals.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge {
namespace {

/// MPFR's printf, with a decimal point even in a locale that has a comma.
template <class... Arguments> std::string printed(const char* format, Arguments... arguments) {
  char* buffer = nullptr;
  if (mpfr_asprintf(&buffer, format, arguments...) < 0) {
    throw std::bad_alloc();
  }
  std::string text = buffer;
  mpfr_free_str(buffer);
  std::replace(text.begin(), text.end(), ',', '.');
  return text;
}

/// As C's printf would, for at most 17 digits.
template <class... How> void append_printed(std::string& text, double x, How... how) {
  std::array<char, 32> buffer{};
  text.append(buffer.data(),
              std::to_chars(buffer.data(), buffer.data() + buffer.size(), x, how...).ptr);
}

/// Enough to tell the format's numbers apart: 1 + ceil(p log10 2). For no precision of a Format is
/// that product near a whole number.
int digits_of(const Format& format) {
  return 2 + static_cast<int>(format.precision * 0.30102999566398120);
}

/// MPFR also reads binary, "@" exponents, NaN payloads and leading spaces.
bool has_only_c99_syntax(std::string_view lower) {
  lower.remove_prefix(lower.starts_with('-') || lower.starts_with('+') ? 1 : 0);
  const char* const alphabet = lower.starts_with("0x") ? "0123456789abcdefxp.+-" : "0123456789e.+-";
  return lower == "inf" || lower == "infinity" || lower == "nan" ||
         (!lower.empty() && lower.find_first_not_of(alphabet) == std::string_view::npos);
}

} // namespace

std::optional<Real> parse_number(std::string_view text, const Format& format) {
  const std::string lower = lower_case(text);
  if (!has_only_c99_syntax(lower)) {
    return std::nullopt;
  }
  Real value = Real::with_precision(format.precision);
  char* stop = nullptr;
  const int ternary = mpfr_strtofr(value.get(), lower.c_str(), &stop, 0, MPFR_RNDN);
  if (stop != lower.c_str() + lower.size()) {
    return std::nullopt;
  }
  fit_range(value, ternary, format);
  return value;
}

std::string to_hex(const Real& x) {
  if (!x.is_finite() || x.is_zero()) {
    return printed("%Ra", x.get());
  }
  // %Ra makes the exponent a multiple of four, and prints 0.75 as 0xcp-4. To get a leading 1, the
  // significand is scaled into [1, 2) and printed apart from the exponent.
  Real significand = x;
  mpfr_set_exp(significand.get(), 1);
  const std::string text = printed("%Ra", significand.get());
  return fmt::format("{}p{:+}", text.substr(0, text.find('p')), x.binade());
}

std::string to_decimal(const Real& x, const Format& format) {
  return to_decimal(x, digits_of(format), MPFR_RNDN);
}

std::string to_decimal(const Real& x, int digits, mpfr_rnd_t direction) {
  std::string text = printed("%.*R*g", digits, direction, x.get());
  if (digits >= 6 || text.find("e+") == std::string::npos) {
    return text;
  }
  // At two digits %g prints 1300 as 1.3e+03. Six digits spell out every number below a million.
  Real rounded = Real::with_precision(53);
  mpfr_set_str(rounded.get(), text.c_str(), 10, MPFR_RNDN);
  return printed("%.6Rg", rounded.get());
}

void append_hex(std::string& text, double x) {
  if (x != 0 && !std::isnormal(x)) {
    text += to_hex(x);
    return;
  }
  text += std::signbit(x) ? "-0x" : "0x";
  append_printed(text, std::abs(x), std::chars_format::hex);
}

void append_decimal(std::string& text, double x, const Format& format) {
  const int digits = digits_of(format);
  // Only %g's exponents are ever respelled, and a number below 10 has none that is positive.
  if (std::isfinite(x) && digits <= 17 && (digits >= 6 || std::abs(x) < 10)) {
    append_printed(text, x, std::chars_format::general, digits);
  } else {
    text += to_decimal(x, format);
  }
}

} // namespace ulpgauge
