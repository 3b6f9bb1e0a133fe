// Directions, rotations, transforms and inertia tensors from a box of coordinates. They use
// + - * / and sqrt alone, so that they are the same on any machine. Every point of the box, corners
// included, gives a valid one.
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

/// x -> scale * rotation * x + translation.
template <class T> struct Similarity {
  Mat3<T> rotation;
  T scale;
  Vec3<T> translation;
};

template <class T> Similarity<T> inverse(const Similarity<T>& map) {
  Similarity<T> result{{}, T(1) / map.scale, {}};
  for (std::size_t r = 0; r < 3; ++r) {
    result.rotation[r] = column(map.rotation, r);
    result.translation[r] = -(dot(result.rotation[r], map.translation) / map.scale);
  }
  return result;
}

/// The moments (1 / cond, m, 1) of a body that can exist. As `slack` goes from 0 to 1, m goes from
/// 1 (a rod) down to the least that the order and the triangle inequality allow (a flat plate).
template <class T> Vec3<T> physical_moments(const T& cond, const T& slack) {
  const T least = T(1) / cond;
  return {least, T(1) - slack * min(least, T(1) - least), T(1)};
}

/// size * frame * diag(moments) * frame^T, exactly symmetric.
template <class T>
Mat3<T> inertia_tensor(const Vec3<T>& moments, const T& size, const Mat3<T>& frame) {
  Mat3<T> tensor{};
  for (std::size_t r = 0; r < 3; ++r) {
    const Vec3<T> weighted{frame[r][0] * moments[0], frame[r][1] * moments[1],
                           frame[r][2] * moments[2]};
    for (std::size_t c = r; c < 3; ++c) {
      tensor[r][c] = size * dot(weighted, frame[c]);
      tensor[c][r] = tensor[r][c];
    }
  }
  return tensor;
}

} // namespace ulpgauge::population
