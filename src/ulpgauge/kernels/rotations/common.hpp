// What every form of the rotation kernels agrees on.
//
// Quaternions are Hamilton, active, and held as (w, x, y, z). They stand for q / norm(q), and an
// exactly zero one for the identity. Nothing here rounds.
#pragma once

#include "ulpgauge/kernels/rotations/accurate.hpp"

namespace ulpgauge::rotation {

using accurate::largest_magnitude;
using accurate::over;
using accurate::select_each;
using accurate::times;

template <class T> Vec3<T> vector_part(const Vec4<T>& q) { return {q[1], q[2], q[3]}; }

template <class T> Vec4<T> joined(const T& w, const Vec3<T>& v) { return {w, v[0], v[1], v[2]}; }

template <class T> Vec4<T> identity() { return {T(1), T(0), T(0), T(0)}; }

template <class T> Vec4<T> or_identity(const Vec4<T>& q) {
  return joined(select(largest_magnitude(q) == T(0), T(1), q[0]), vector_part(q));
}

template <class Condition, class T>
Vec4<T> negated_if(const Condition& condition, const Vec4<T>& q) {
  return select_each(condition, Vec4<T>{-q[0], -q[1], -q[2], -q[3]}, q);
}

/// The one of q and -q with w >= 0; q itself at a half turn.
template <class T> Vec4<T> short_way(const Vec4<T>& q) { return negated_if(q[0] < T(0), q); }

/// An axis at right angles to `a`, for the half turn between opposite directions.
template <class T> Vec3<T> any_perpendicular(const Vec3<T>& a) {
  return select_each(abs(a[2]) < abs(a[0]), Vec3<T>{-a[1], a[0], T(0)}, Vec3<T>{T(0), -a[2], a[1]});
}

/// Whether the pitch is exactly a quarter turn, so that only yaw - roll or yaw + roll has a value.
template <class T> auto is_gimbal_lock(const Vec4<T>& q) {
  const auto [w, x, y, z] = q;
  return (w == y && z == -x) || (w == -y && z == x);
}

} // namespace ulpgauge::rotation
