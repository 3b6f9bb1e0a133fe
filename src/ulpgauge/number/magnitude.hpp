// Where a radius is rounded upward. Radii are computed to nearest, and `bound_above` then makes up
// for the roundings. Magnitude does that at every operation, and Ball once for each result.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "ulpgauge/number/interval.hpp"

namespace ulpgauge {

/// At least the exact value of an expression in numbers that are not negative, from its value as
/// computed in doubles with no underflow and at most `roundings` roundings in any term.
///
/// With u = 2^-53, n roundings and this product's own lose at most a factor (1 + u)^(n + 1). That
/// is below 1 + 2 (n + 1) u, which is a double, for any whole n below 2^52.
constexpr double bound_above(double computed, double roundings) {
  return computed * (1 + (roundings + 1) * std::numeric_limits<double>::epsilon());
}

/// At most that exact value.
constexpr double bound_below(double computed, double roundings) {
  return computed * (1 - (roundings + 1) * std::numeric_limits<double>::epsilon());
}

/// Smaller radii are raised to this, whose square is still a normal number. Subnormals are slow.
constexpr double radius_floor = 0x1p-500;

/// An upper bound that is not negative, and whose exponent cannot overflow or underflow, as Arb's
/// mag_t. Sums and products round up. One made from an infinity or a NaN spoils all that is
/// computed from it, and is never `at_most` anything.
class Magnitude {
public:
  /// Zero.
  Magnitude() = default;
  /// Exactly `value` * 2^exponent.
  Magnitude(double value, long exponent = 0) { // NOLINT(*-explicit-*)
    int shift = 0;
    fraction_ = std::frexp(value, &shift);
    exponent_ = value == 0 ? exponent_of_zero : exponent + shift;
  }
  /// At least |x|.
  static Magnitude above(const Real& x) {
    long exponent = 0;
    const double fraction = mpfr_get_d_2exp(&exponent, x.get(), MPFR_RNDA);
    return {std::abs(fraction), exponent};
  }

  friend Magnitude operator*(const Magnitude& a, const Magnitude& b) {
    return {bound_above(a.fraction_ * b.fraction_, 1), a.exponent_ + b.exponent_};
  }

  friend Magnitude operator+(const Magnitude& a, const Magnitude& b) {
    const long exponent = std::max(a.exponent_, b.exponent_);
    return {bound_above(a.in_units_of(exponent) + b.in_units_of(exponent), 1), exponent};
  }

  [[nodiscard]] bool is_zero() const { return fraction_ == 0; }
  /// Rounded up: to about radius_floor if it is smaller, and to infinity if it is too large.
  [[nodiscard]] double to_double() const { return in_units_of(0); }
  /// Whether it is certainly at most `limit` * 2^exponent.
  [[nodiscard]] bool at_most(double limit, long exponent = 0) const {
    return in_units_of(exponent) <= limit;
  }

  /// Exactly [-this, this]. Requires that it be finite.
  [[nodiscard]] Interval plus_or_minus() const {
    Real value = fraction_;
    mpfr_mul_2si(value.get(), value.get(), exponent_, MPFR_RNDU);
    return {-value, value};
  }

private:
  static constexpr long exponent_of_zero = -(1L << 40);

  [[nodiscard]] double in_units_of(long exponent) const {
    return std::ldexp(fraction_, static_cast<int>(std::clamp(exponent_ - exponent, -500L, 2000L)));
  }

  double fraction_ = 0;
  long exponent_ = exponent_of_zero;
};

inline Magnitude cube(const Magnitude& a) { return a * a * a; }

} // namespace ulpgauge
