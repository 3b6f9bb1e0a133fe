#include "ulpgauge/number/numeral.hpp"

#include <algorithm>
#include <memory>

#include <fmt/core.h>

#include "ulpgauge/support/text.hpp"

namespace ulpgauge {
namespace {

using MpfrString = std::unique_ptr<char, decltype(&mpfr_free_str)>;

std::string name_of_non_finite(const Real& x) {
  if (x.is_nan()) {
    return "nan";
  }
  return x.sign() < 0 ? "-inf" : "inf";
}

std::string_view sign_of(const Real& x) { return mpfr_signbit(x.get()) != 0 ? "-" : ""; }

/// "12" and "500" give "12.5"; "12" and "00" give "12".
std::string with_point(std::string_view whole, std::string_view fraction) {
  fraction = fraction.substr(0, fraction.find_last_not_of('0') + 1);
  return fmt::format("{}{}{}", whole, fraction.empty() ? "" : ".", fraction);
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
  if (!x.is_finite()) {
    return name_of_non_finite(x);
  }
  if (x.is_zero()) {
    return fmt::format("{}0x0p+0", sign_of(x));
  }
  // Scaled into [1, 2), the first hex digit is the leading one.
  Real significand = abs(x);
  mpfr_set_exp(significand.get(), 1);
  mpfr_exp_t point = 0;
  const auto count = static_cast<std::size_t>(x.precision() / 4 + 2);
  const MpfrString text(mpfr_get_str(nullptr, &point, 16, count, significand.get(), MPFR_RNDN),
                        mpfr_free_str);
  return fmt::format("{}0x{}p{:+}", sign_of(x),
                     with_point("1", std::string_view(text.get()).substr(1)), x.binade());
}

std::string to_decimal(const Real& x, const Format& format) {
  return to_decimal(x, static_cast<int>(mpfr_get_str_ndigits(10, format.precision)), MPFR_RNDN);
}

std::string to_decimal(const Real& x, int digits, mpfr_rnd_t direction) {
  if (!x.is_finite()) {
    return name_of_non_finite(x);
  }
  if (x.is_zero()) {
    return fmt::format("{}0", sign_of(x));
  }
  mpfr_exp_t point = 0;
  const MpfrString text(
      mpfr_get_str(nullptr, &point, 10, static_cast<std::size_t>(digits), x.get(), direction),
      mpfr_free_str);
  std::string figures(std::string_view(text.get()).substr(sign_of(x).size()));
  if (point < -3 || point > std::max(digits, 6)) {
    return fmt::format("{}{}e{:+03}", sign_of(x),
                       with_point(figures.substr(0, 1), figures.substr(1)), point - 1);
  }
  figures.insert(0, static_cast<std::size_t>(std::max(1 - point, 0L)), '0');
  const auto whole = static_cast<std::size_t>(std::max(point, 1L));
  figures.resize(std::max(figures.size(), whole), '0');
  return fmt::format("{}{}", sign_of(x),
                     with_point(figures.substr(0, whole), figures.substr(whole)));
}

} // namespace ulpgauge
