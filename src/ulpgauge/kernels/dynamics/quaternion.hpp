// Hamilton quaternions, scalar first. As an attitude, q turns body vectors into inertial ones.
#pragma once

#include "ulpgauge/kernels/linear.hpp"

namespace ulpgauge {

template <class T> struct Quaternion {
  T w, x, y, z;
};

/// Each part is a sum of four products, within about 2 eps * norm(a) * norm(b).
template <class T>
constexpr Quaternion<T> multiply(const Quaternion<T>& a, const Quaternion<T>& b) {
  return {
      a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z, a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
      a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x, a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w};
}

template <class T> T norm(const Quaternion<T>& q) { return norm(Vec4<T>{q.w, q.x, q.y, q.z}); }

/// Each part is within about 2 eps while the squares stay in the normal range. A computed norm of
/// zero gives the identity, so a quaternion whose squares all underflow does too.
template <class T> Quaternion<T> normalise(const Quaternion<T>& q) {
  const T n = norm(q);
  const auto is_zero = n == T(0);
  return {select(is_zero, T(1), q.w / n), select(is_zero, T(0), q.x / n),
          select(is_zero, T(0), q.y / n), select(is_zero, T(0), q.z / n)};
}

/// The rotation matrix of q, which need not have unit length.
template <class T> Mat3<T> to_matrix(const Quaternion<T>& q) {
  const auto [w, x, y, z] = normalise(q);
  const T one(1);
  const T two(2);
  return {{{one - two * (y * y + z * z), two * (x * y - w * z), two * (x * z + w * y)},
           {two * (x * y + w * z), one - two * (x * x + z * z), two * (y * z - w * x)},
           {two * (x * z - w * y), two * (y * z + w * x), one - two * (x * x + y * y)}}};
}

/// The error is a few eps * norm(v), whatever the size of the component that it lands on.
template <class T> Vec3<T> rotate(const Quaternion<T>& q, const Vec3<T>& v) {
  return multiply(to_matrix(q), v);
}

/// The turn by `angle` radians about `axis`, of any length. A zero axis gives the identity.
template <class T> Quaternion<T> from_axis_angle(const Vec3<T>& axis, const T& angle) {
  const T length = norm(axis);
  const T half = angle / T(2);
  const T s = sin(half) / length;
  const auto turn = normalise(Quaternion<T>{cos(half), axis[0] * s, axis[1] * s, axis[2] * s});
  const auto is_zero = length == T(0);
  return {select(is_zero, T(1), turn.w), select(is_zero, T(0), turn.x),
          select(is_zero, T(0), turn.y), select(is_zero, T(0), turn.z)};
}

} // namespace ulpgauge
