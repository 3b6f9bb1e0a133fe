#include "ulpgauge/number/rational.hpp"

#include <charconv>
#include <cstdlib>
#include <string>

#include "ulpgauge/support/text.hpp"

namespace ulpgauge {
namespace {

constexpr long largest_exponent = 20'000;

/// Removes a leading sign, and says whether it was a minus.
bool take_sign(std::string_view& text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) {
    text.remove_prefix(1);
  }
  return negative;
}

std::optional<long> parse_exponent(std::string_view text) {
  const bool negative = take_sign(text);
  unsigned size = 0;
  const char* const end = text.data() + text.size();
  const auto [stop, failure] = std::from_chars(text.data(), end, size);
  if (failure != std::errc() || stop != end || size > largest_exponent) {
    return std::nullopt;
  }
  return negative ? -long{size} : long{size};
}

} // namespace

std::optional<Rational> parse_rational(std::string_view text) {
  const bool negative = take_sign(text);
  std::string digits = lower_case(text);
  const bool hex = digits.starts_with("0x");
  digits.erase(0, hex ? 2 : 0);

  long exponent = 0;
  if (const auto mark = digits.find(hex ? 'p' : 'e'); mark != std::string::npos) {
    const auto written = parse_exponent(std::string_view(digits).substr(mark + 1));
    if (!written) {
      return std::nullopt;
    }
    exponent = *written;
    digits.erase(mark);
  }
  if (const auto point = digits.find('.'); point != std::string::npos) {
    digits.erase(point, 1);
    exponent -= static_cast<long>(digits.size() - point) * (hex ? 4 : 1);
  }
  if (digits.empty() ||
      digits.find_first_not_of(hex ? "0123456789abcdef" : "0123456789") != std::string::npos) {
    return std::nullopt;
  }

  mpz_class scale;
  mpz_ui_pow_ui(scale.get_mpz_t(), hex ? 2 : 10, static_cast<unsigned long>(std::abs(exponent)));
  const Rational significand(mpz_class(digits, hex ? 16 : 10));
  const Rational size = exponent < 0 ? Rational(significand / scale) : significand * scale;
  return negative ? Rational(-size) : size;
}

std::optional<std::uint64_t> parse_count(std::string_view text) {
  const std::optional<Rational> value = parse_rational(text);
  if (!value || value->get_den() != 1 || *value < 0 || !value->get_num().fits_slong_p()) {
    return std::nullopt;
  }
  return value->get_num().get_ui();
}

Rational to_rational(const Real& x) {
  Rational result;
  mpfr_get_q(result.get_mpq_t(), x.get());
  return result;
}

Interval enclose(const Rational& x) {
  Real lower = Real::with_precision(PrecisionScope::current());
  Real upper = lower;
  mpfr_set_q(lower.get(), x.get_mpq_t(), MPFR_RNDD);
  mpfr_set_q(upper.get(), x.get_mpq_t(), MPFR_RNDU);
  return {lower, upper};
}

Real round_to(const Rational& x, const Format& format, mpfr_rnd_t direction) {
  Real result = Real::with_precision(format.precision);
  fit_range(result, mpfr_set_q(result.get(), x.get_mpq_t(), direction), format, direction);
  return result;
}

} // namespace ulpgauge
