// The rotation formulas as textbooks give them, kept to be gauged. Use stable.hpp.
#pragma once

#include "ulpgauge/kernels/dynamics/quaternion.hpp"
#include "ulpgauge/kernels/rotations/common.hpp"

namespace ulpgauge::rotation::naive {

template <class T> Vec4<T> unit(const Vec4<T>& q) {
  return over(or_identity(q), norm(or_identity(q)));
}

/// NaN when the cosine rounds past 1, and only half the digits near 0.
template <class T> T quat_angle(const Vec4<T>& a, const Vec4<T>& b) {
  return T(2) * acos(abs(dot(unit(a), unit(b))));
}

/// Through the matrix: its trace loses small angles, and the sine vanishes at a half turn.
template <class T> Vec3<T> quat_log(const Vec4<T>& q) {
  const Mat3<T> m = to_matrix(Quaternion<T>{q[0], q[1], q[2], q[3]});
  const T angle = acos((m[0][0] + m[1][1] + m[2][2] - T(1)) / T(2));
  return times(Vec3<T>{m[2][1] - m[1][2], m[0][2] - m[2][0], m[1][0] - m[0][1]},
               select(angle == T(0), T(0), angle / (T(2) * sin(angle))));
}

/// The cut-off, which guards against 0/0, drops small rotations whole.
template <class T> Vec4<T> quat_exp(const Vec3<T>& r) {
  const T angle = norm(r);
  return select_each(angle < Constants<T>::eps(), identity<T>(),
                     joined(cos(angle / T(2)), times(r, sin(angle / T(2)) / angle)));
}

/// The cosine and the cross product both cancel, for directions nearly equal or nearly opposite.
template <class T> Vec4<T> quat_between(const Vec3<T>& from, const Vec3<T>& to) {
  const Vec3<T> a = over(from, norm(from));
  const Vec3<T> b = over(to, norm(to));
  const auto [w, x, y, z] = from_axis_angle(cross(a, b), acos(dot(a, b)));
  return {w, x, y, z};
}

/// Divides by a sine that vanishes for b near a or -a.
template <class T> Vec4<T> quat_slerp(const Vec4<T>& from, const Vec4<T>& to, const T& t) {
  const T cosine = dot(unit(from), unit(to));
  const T angle = acos(abs(cosine));
  const Vec4<T> a = times(unit(from), sin((T(1) - t) * angle) / sin(angle));
  const Vec4<T> b = times(negated_if(cosine < T(0), unit(to)), sin(t * angle) / sin(angle));
  return {a[0] + b[0], a[1] + b[1], a[2] + b[2], a[3] + b[3]};
}

/// The sine of the pitch can round past 1, and all three angles degrade near gimbal lock.
template <class T> Vec3<T> quat_to_euler(const Vec4<T>& q) {
  const Mat3<T> m = to_matrix(Quaternion<T>{q[0], q[1], q[2], q[3]});
  return {atan2(m[1][0], m[0][0]), asin(-m[2][0]), atan2(m[2][1], m[2][2])};
}

/// 1 + w cancels near a full turn, and the rounded norm picks the wrong set near a half turn.
template <class T> Vec3<T> quat_to_mrp(const Vec4<T>& q) {
  const Vec3<T> s = over(vector_part(unit(q)), T(1) + unit(q)[0]);
  return select_each(T(1) < dot(s, s), over(s, -dot(s, s)), s);
}

/// By the trace alone, which cancels near a half turn.
template <class T> Vec4<T> matrix_to_quat(const Mat3<T>& m) {
  const T w = sqrt(T(1) + m[0][0] + m[1][1] + m[2][2]) / T(2);
  return joined(w,
                over(Vec3<T>{m[2][1] - m[1][2], m[0][2] - m[2][0], m[1][0] - m[0][1]}, T(4) * w));
}

} // namespace ulpgauge::rotation::naive
