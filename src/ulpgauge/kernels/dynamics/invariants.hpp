// What torque-free motion conserves, and the symmetric top's closed form.
#pragma once

#include "ulpgauge/kernels/dynamics/rigid_body.hpp"

namespace ulpgauge {

template <class T> constexpr Vec3<T> body_momentum(const Mat3<T>& inertia, const Vec3<T>& w) {
  return multiply(inertia, w);
}

template <class T> constexpr T kinetic_energy(const Mat3<T>& inertia, const Vec3<T>& w) {
  return T(0.5) * dot(w, body_momentum(inertia, w));
}

template <class T> T momentum_norm(const Mat3<T>& inertia, const Vec3<T>& w) {
  return norm(body_momentum(inertia, w));
}

template <class T> Vec3<T> inertial_momentum(const Mat3<T>& inertia, const AttitudeState<T>& y) {
  return rotate(y.q, body_momentum(inertia, y.w));
}

/// The rate at which a symmetric top's transverse rate turns in the body frame: negative for a
/// prolate top, positive for an oblate one.
template <class T>
constexpr T symmetric_top_rate(const T& transverse_moment, const T& axial_moment,
                               const T& axial_rate) {
  return axial_rate * (axial_moment - transverse_moment) / transverse_moment;
}

/// The body rate, `time` later, of a torque-free top whose symmetry axis is z.
template <class T>
Vec3<T> symmetric_top(const T& transverse_moment, const T& axial_moment, const Vec3<T>& w,
                      const T& time) {
  const T angle = symmetric_top_rate(transverse_moment, axial_moment, w[2]) * time;
  const T cosine = cos(angle);
  const T sine = sin(angle);
  return {w[0] * cosine - w[1] * sine, w[0] * sine + w[1] * cosine, w[2]};
}

} // namespace ulpgauge
