// Upper bounds whose exponent cannot overflow or underflow, for errors far below 2^-1022.
#pragma once

#include <algorithm>
#include <cmath>

#include "ulpgauge/number/real.hpp"

namespace ulpgauge {

/// A number that is not negative. Sums and products round up. One made from an infinity or a NaN
/// spoils all that is computed from it, and is never `at_most` anything.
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

  friend Magnitude operator*(const Magnitude& a, const Magnitude& b) {
    return {a.fraction_ * b.fraction_ * round_up, a.exponent_ + b.exponent_};
  }

  friend Magnitude operator+(const Magnitude& a, const Magnitude& b) {
    const long exponent = std::max(a.exponent_, b.exponent_);
    return {(a.in_units_of(exponent) + b.in_units_of(exponent)) * round_up, exponent};
  }

  /// Rounded up: to 2^-500 or so if it is smaller, and to infinity if it is too large.
  [[nodiscard]] double to_double() const { return in_units_of(0); }
  [[nodiscard]] bool at_most(double limit, long exponent = 0) const {
    return in_units_of(exponent) <= limit;
  }

  /// Exact.
  [[nodiscard]] Real to_real() const {
    Real value = fraction_;
    mpfr_mul_2si(value.get(), value.get(), exponent_, MPFR_RNDU);
    return value;
  }

private:
  /// Outweighs two roundings to nearest.
  static constexpr double round_up = 1 + 0x1p-51;
  static constexpr long exponent_of_zero = -(1L << 40);

  [[nodiscard]] double in_units_of(long exponent) const {
    return std::ldexp(fraction_, static_cast<int>(std::clamp(exponent_ - exponent, -500L, 2000L)));
  }

  double fraction_ = 0;
  long exponent_ = exponent_of_zero;
};

inline Magnitude cube(const Magnitude& a) { return a * a * a; }

} // namespace ulpgauge
