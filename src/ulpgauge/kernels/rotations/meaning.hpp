// What the rotation kernels mean, for real arithmetic and intervals; not for floating point.
//
// Every condition is on a polynomial in the inputs, which intervals evaluate exactly at a high
// enough precision. So each is decided, even exactly at a singular place. A test on a normalised
// value, such as w / norm(q) == 1, might never be.
#pragma once

#include "ulpgauge/kernels/rotations/common.hpp"

namespace ulpgauge::rotation::meaning {

/// v / |v|; zero gives zero.
template <class T, std::size_t N> Vec<T, N> unit(const Vec<T, N>& v) {
  return select_each(dot(v, v) == T(0), v, over(v, norm(v)));
}

/// |a|^2 times the part of b at right angles to a.
template <class T> Vec4<T> rejection(const Vec4<T>& a, Vec4<T> b) {
  const T along = dot(a, b);
  for (std::size_t k = 0; k < 4; ++k) {
    b[k] = dot(a, a) * b[k] - along * a[k];
  }
  return b;
}

/// Between the lines of a and b, in [0, pi/2].
template <class T> T angle_between(const Vec4<T>& a, const Vec4<T>& b) {
  return atan2(norm(rejection(a, b)), norm(a) * abs(dot(a, b)));
}

template <class T> T quat_angle(const Vec4<T>& a, const Vec4<T>& b) {
  return T(2) * angle_between(or_identity(a), or_identity(b));
}

template <class T> Vec3<T> quat_log(const Vec4<T>& rotation) {
  const Vec4<T> q = short_way(or_identity(rotation));
  return times(unit(vector_part(q)), T(2) * atan2(norm(vector_part(q)), q[0]));
}

template <class T> Vec4<T> quat_exp(const Vec3<T>& r) {
  const T half = norm(r) / T(2);
  return joined(cos(half), times(unit(r), sin(half)));
}

template <class T> Vec4<T> quat_between(const Vec3<T>& a, const Vec3<T>& b) {
  const Vec3<T> normal = cross(a, b);
  const T cosine = dot(a, b);
  const T sum = sqrt(dot(a, a) * dot(b, b)) + abs(cosine);
  const Vec4<T> q = joined(select(cosine < T(0), dot(normal, normal) / sum, sum), normal);
  const Vec4<T> parallel =
      select_each(cosine < T(0), joined(T(0), any_perpendicular(a)), identity<T>());
  return unit(select_each(dot(normal, normal) == T(0), parallel, q));
}

template <class T> Vec4<T> quat_slerp(const Vec4<T>& from, const Vec4<T>& to, const T& t) {
  const Vec4<T> a = or_identity(from);
  const Vec4<T> b = negated_if(dot(a, or_identity(to)) < T(0), or_identity(to));
  const T angle = t * angle_between(a, b);
  const Vec4<T> along = times(unit(a), cos(angle));
  const Vec4<T> across = times(unit(rejection(a, b)), sin(angle));
  return {along[0] + across[0], along[1] + across[1], along[2] + across[2], along[3] + across[3]};
}

template <class T> Vec3<T> quat_to_euler(const Vec4<T>& rotation) {
  const Vec4<T> q = or_identity(rotation);
  const auto [w, x, y, z] = q;
  // Entries of the rotation matrix, times |q|^2.
  const T m00 = w * w + x * x - y * y - z * z;
  const T m10 = T(2) * (w * z + x * y);
  const T m21 = T(2) * (w * x + y * z);
  const T m22 = w * w - x * x - y * y + z * z;
  return {select(is_gimbal_lock(q), atan2(T(2) * w * z, w * w - z * z), atan2(m10, m00)),
          atan2(T(2) * (w * y - x * z), norm(Vec<T, 2>{m00, m10})),
          select(is_gimbal_lock(q), T(0), atan2(m21, m22))};
}

template <class T> Vec3<T> quat_to_mrp(const Vec4<T>& rotation) {
  const Vec4<T> q = short_way(or_identity(rotation));
  return over(vector_part(q), norm(q) + q[0]);
}

} // namespace ulpgauge::rotation::meaning
