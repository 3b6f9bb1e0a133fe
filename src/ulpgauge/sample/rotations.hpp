// Uniform directions and rotations from a box of coordinates, with + - * / and sqrt alone, so that
// they are the same on any machine. Every point of the box, corners included, gives a valid one.
#pragma once

#include "ulpgauge/kernels/dynamics/quaternion.hpp"
#include "ulpgauge/kernels/linear.hpp"

namespace ulpgauge::population {

/// (cos, sin) of turn * pi / 2, for `turn` in [-1, 1]. The point is on the circle to within
/// rounding, its angle is right to 1e-9, and it is exact at 0 and at both ends.
template <class T> Vec<T, 2> on_half_circle(const T& turn) {
  // Lambert's continued fraction for the tangent of half the angle. The factor is a little over
  // pi / 4, so that the ends overshoot 1 and are clamped to it.
  const T x = turn * T(0.7853981635);
  const T y = x * x;
  const T numerator = x * (T(10395) - y * (T(1260) - y * T(21)));
  const T denominator = T(10395) - y * (T(4725) - y * (T(210) - y));
  const T t = min(max(numerator / denominator, T(-1)), T(1));
  const T length = T(1) + t * t;
  return {(T(1) - t * t) / length, (t + t) / length};
}

/// (cos, sin) of turn * pi, for `turn` in [-1, 1].
template <class T> Vec<T, 2> on_circle(const T& turn) {
  const auto [c, s] = on_half_circle(turn);
  return {(c - s) * (c + s), (c + c) * s};
}

/// Uniform on the sphere, by Archimedes' projection, if both arguments are uniform in [-1, 1].
template <class T> Vec3<T> direction(const T& height, const T& turn) {
  const T radius = sqrt((T(1) - height) * (T(1) + height));
  const auto [c, s] = on_circle(turn);
  return {radius * c, radius * s, height};
}

/// A unit quaternion with w >= 0, in Hopf coordinates. Its rotation is uniform (Haar) if `share` is
/// uniform in [0, 1] and both turns in [-1, 1]. All three at zero give the identity.
template <class T> Quaternion<T> rotation(const T& share, const T& turn_wx, const T& turn_yz) {
  const T length_wx = sqrt(T(1) - share);
  const T length_yz = sqrt(share);
  const auto [w, x] = on_half_circle(turn_wx);
  const auto [y, z] = on_circle(turn_yz);
  return {length_wx * w, length_wx * x, length_yz * y, length_yz * z};
}

template <class T> Mat3<T> matrix_of_unit(const Quaternion<T>& q) {
  const auto& [w, x, y, z] = q;
  const T one(1);
  const T two(2);
  return {{{one - two * (y * y + z * z), two * (x * y - w * z), two * (x * z + w * y)},
           {two * (x * y + w * z), one - two * (x * x + z * z), two * (y * z - w * x)},
           {two * (x * z - w * y), two * (y * z + w * x), one - two * (x * x + y * y)}}};
}

/// In the unit ball, given w >= 0.
template <class T> Vec3<T> mrp_of_unit(const Quaternion<T>& q) {
  const T divisor = T(1) + q.w;
  return {q.x / divisor, q.y / divisor, q.z / divisor};
}

} // namespace ulpgauge::population
