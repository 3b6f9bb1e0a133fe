// Vectors and matrices of balls.
#pragma once

#include "ulpgauge/kernels/linear.hpp"
#include "ulpgauge/number/ball.hpp"

namespace ulpgauge::trajectory {

/// a + factor * b.
inline Vec3<Ball> plus_scaled(const Vec3<Ball>& a, const Ball& factor, const Vec3<Ball>& b) {
  return {a[0] + factor * b[0], a[1] + factor * b[1], a[2] + factor * b[2]};
}

inline Mat3<Ball> plus_scaled(const Mat3<Ball>& a, const Ball& factor, const Mat3<Ball>& b) {
  return {plus_scaled(a[0], factor, b[0]), plus_scaled(a[1], factor, b[1]),
          plus_scaled(a[2], factor, b[2])};
}

constexpr Mat3<Ball> identity_matrix{{{{{1}, {0}, {0}}}, {{{0}, {1}, {0}}}, {{{0}, {0}, {1}}}}};

/// An upper bound on the Euclidean norm.
inline double norm_bound(const Vec3<Ball>& v) {
  return rounded_up(norm(Vec3<double>{v[0].magnitude(), v[1].magnitude(), v[2].magnitude()}));
}

} // namespace ulpgauge::trajectory
