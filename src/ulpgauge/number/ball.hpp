// Ball arithmetic in doubles, for Jacobians: they scale an error, so 50 bits of them are plenty.
//
// Guaranteed: a result contains the exact value at every point of the operands, or else its
// magnitude is not finite. Only rounding to nearest is used, so optimisers cannot upset it.
#pragma once

#include <cmath>
#include <cstddef>

namespace ulpgauge {

/// An upper bound on a sum of products that are not negative, from its value as computed with at
/// most seven roundings on any path. The floor covers underflow, and keeps subnormals away.
inline double rounded_up(double computed) { return computed * (1 + 0x1p-49) + 0x1p-500; }

struct Ball {
  double mid = 0;
  double radius = 0;

  /// Of a value that was rounded once, in any direction.
  static Ball around(double rounded) { return {rounded, rounded_up(std::abs(rounded) * 0x1p-52)}; }

  [[nodiscard]] double magnitude() const { return rounded_up(std::abs(mid) + radius); }
  [[nodiscard]] Ball widened(double by) const { return {mid, rounded_up(radius + by)}; }
};

inline Ball operator+(const Ball& a, const Ball& b) {
  const double mid = a.mid + b.mid;
  return {mid, rounded_up(a.radius + b.radius + std::abs(mid) * 0x1p-53)};
}

inline Ball operator-(const Ball& a, const Ball& b) { return a + Ball{-b.mid, b.radius}; }

inline Ball operator*(const Ball& a, const Ball& b) {
  const double mid = a.mid * b.mid;
  return {mid, rounded_up(std::abs(a.mid) * b.radius + a.radius * (std::abs(b.mid) + b.radius) +
                          std::abs(mid) * 0x1p-53)};
}

} // namespace ulpgauge
