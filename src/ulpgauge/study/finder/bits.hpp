// The finder compares sizes by their logarithms to base 2, in bits. These are within 1% of a bit,
// and unlike libm's are the same on every machine.
#pragma once

#include <algorithm>
#include <cmath>

namespace ulpgauge::finder {

/// Stands for the logarithm of infinity, and its negative for that of zero.
constexpr double endless = 1e5;

/// Of the absolute value. NaN counts as infinity.
inline double bits_of(double x) {
  if (x == 0 || !std::isfinite(x)) {
    return x == 0 ? -endless : endless;
  }
  int exponent = 0;
  const double f = 2 * std::abs(std::frexp(x, &exponent)) - 1;
  return exponent - 1 + f + 0.3466 * f * (1 - f);
}

inline double from_bits(double bits) {
  const double whole = std::floor(std::clamp(bits, -2000.0, 2000.0));
  const double f = std::clamp(bits - whole, 0.0, 1.0);
  return std::ldexp(1 + f - 0.343 * f * (1 - f), static_cast<int>(whole));
}

/// The bits of a sum, from those of its terms. This one is within 7% of a bit.
inline double bits_of_sum(double a, double b) {
  const double nearness = 1 - 0.2 * std::abs(a - b);
  return (a < b ? b : a) + (nearness > 0 ? nearness * nearness * (0.75 + 0.25 * nearness) : 0);
}

} // namespace ulpgauge::finder
