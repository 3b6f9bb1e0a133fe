#include "ulpgauge/number/numeral.hpp"

#include <algorithm>
#include <new>

#include <fmt/core.h>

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
  return to_decimal(x, static_cast<int>(mpfr_get_str_ndigits(10, format.precision)), MPFR_RNDN);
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

} // namespace ulpgauge
