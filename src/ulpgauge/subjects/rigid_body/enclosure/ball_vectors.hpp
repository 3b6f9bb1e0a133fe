// Balls, and vectors and matrices of them, as the Jacobians need them.
#pragma once

#include "ulpgauge/kernels/linear.hpp"
#include "ulpgauge/number/ball.hpp"
#include "ulpgauge/number/rational.hpp"

namespace ulpgauge::trajectory {

inline Ball ball_of(const Rational& x) {
  return Ball::around(round_to(x, Format::binary64()).to_double());
}

/// a + factor * b.
inline Vec3<Ball> plus_scaled(const Vec3<Ball>& a, const Ball& factor, const Vec3<Ball>& b) {
  return {a[0] + factor * b[0], a[1] + factor * b[1], a[2] + factor * b[2]};
}

inline Mat3<Ball> plus_scaled(const Mat3<Ball>& a, const Ball& factor, const Mat3<Ball>& b) {
  return {plus_scaled(a[0], factor, b[0]), plus_scaled(a[1], factor, b[1]),
          plus_scaled(a[2], factor, b[2])};
}

constexpr Mat3<Ball> identity_matrix{{{{{1}, {0}, {0}}}, {{{0}, {1}, {0}}}, {{{0}, {0}, {1}}}}};

} // namespace ulpgauge::trajectory
