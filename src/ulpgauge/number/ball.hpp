// Ball arithmetic in doubles: a midpoint and a radius. It is quicker than DoubleInterval, and
// serves where 50 bits are plenty, as for an error or for a Jacobian that scales one.
//
// Guaranteed: a result contains the exact value at every point of the operands, or else its
// magnitude is not finite. Only rounding to nearest is used, so optimisers cannot upset it.
#pragma once

#include <array>
#include <cmath>

#include "ulpgauge/number/double_interval.hpp"
#include "ulpgauge/number/magnitude.hpp"

namespace ulpgauge {
namespace detail {

constexpr double unit_roundoff = 0x1p-53;

/// No radius in this file takes more than seven roundings. The floor covers underflow.
inline double ball_radius(double computed) { return bound_above(computed, 7) + radius_floor; }

} // namespace detail

struct Ball {
  double mid = 0;
  double radius = 0;

  /// Of a value that was rounded once, in any direction.
  static Ball around(double rounded) {
    return {rounded, detail::ball_radius(std::abs(rounded) * (2 * detail::unit_roundoff))};
  }

  /// Of a sum in which no term has passed through more than `roundings` roundings, or underflowed.
  /// `size` is the same sum over absolute values. If that is zero, so is the radius.
  static Ball around_sum(double sum, double size, double roundings) {
    return {sum, size * bound_above(roundings * detail::unit_roundoff, 2 * roundings + 1)};
  }

  /// At least the largest absolute value.
  [[nodiscard]] double magnitude() const { return detail::ball_radius(std::abs(mid) + radius); }
  [[nodiscard]] Ball widened(double by) const { return {mid, detail::ball_radius(radius + by)}; }

  /// Contains every absolute value: a point if the ball is one, and [0, inf] if it is not finite.
  [[nodiscard]] DoubleInterval absolute_values() const {
    const double size = std::abs(mid);
    if (!std::isfinite(size + radius)) {
      return {0, infinity};
    }
    return radius == 0 ? DoubleInterval{size, size}
                       : DoubleInterval{std::max(0.0, bound_below(size - radius, 1)),
                                        bound_above(size + radius, 1)};
  }
};

inline Ball operator+(const Ball& a, const Ball& b) {
  const double mid = a.mid + b.mid;
  return {mid, detail::ball_radius(a.radius + b.radius + std::abs(mid) * detail::unit_roundoff)};
}

inline Ball operator-(const Ball& a, const Ball& b) { return a + Ball{-b.mid, b.radius}; }

inline Ball operator*(const Ball& a, const Ball& b) {
  const double mid = a.mid * b.mid;
  const double inherited = std::abs(a.mid) * b.radius + a.radius * (std::abs(b.mid) + b.radius);
  return {mid, detail::ball_radius(inherited + std::abs(mid) * detail::unit_roundoff)};
}

/// At least the Euclidean norm of every member.
inline double norm_bound(const std::array<Ball, 3>& v) {
  const auto square = [](const Ball& x) { return x.magnitude() * x.magnitude(); };
  return detail::ball_radius(std::sqrt(square(v[0]) + square(v[1]) + square(v[2])));
}

} // namespace ulpgauge
