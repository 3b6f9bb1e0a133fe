// Attitude of a rigid body under a constant body torque, with kshana's arithmetic.
// The tensor is taken as given; InertiaTensor validates one.
#pragma once

#include <cstddef>
#include <cstdint>

#include "ulpgauge/kernels/dynamics/quaternion.hpp"
#include "ulpgauge/kernels/linear.hpp"

namespace ulpgauge {

/// An attitude and a body-frame rate, or the time derivative of both.
template <class T> struct AttitudeState {
  Quaternion<T> q;
  Vec3<T> w;
};

template <class T> AttitudeState<T> make_state(const Quaternion<T>& q, const Vec3<T>& w) {
  return {normalise(q), w};
}

/// Euler's equation.
template <class T>
constexpr Vec3<T> angular_acceleration(const Mat3<T>& inertia, const Vec3<T>& w,
                                       const Vec3<T>& torque) {
  const Vec3<T> gyroscopic = cross(w, multiply(inertia, w));
  return solve(inertia, Vec3<T>{torque[0] - gyroscopic[0], torque[1] - gyroscopic[1],
                                torque[2] - gyroscopic[2]});
}

/// The products by zero are carried out: they decide the sign of a zero result.
template <class T> constexpr Quaternion<T> attitude_rate(const Quaternion<T>& q, const Vec3<T>& w) {
  const Quaternion<T> product = multiply(q, Quaternion<T>{T(0), w[0], w[1], w[2]});
  const T half(0.5);
  return {half * product.w, half * product.x, half * product.y, half * product.z};
}

template <class T>
constexpr AttitudeState<T> state_rate(const Mat3<T>& inertia, const AttitudeState<T>& y,
                                      const Vec3<T>& torque) {
  return {attitude_rate(y.q, y.w), angular_acceleration(inertia, y.w, torque)};
}

/// The state whose every component is `operation` of the states' matching components.
template <class Operation, class T, class... States>
constexpr AttitudeState<T> componentwise(Operation operation, const AttitudeState<T>& first,
                                         const States&... rest) {
  return {{operation(first.q.w, rest.q.w...), operation(first.q.x, rest.q.x...),
           operation(first.q.y, rest.q.y...), operation(first.q.z, rest.q.z...)},
          {operation(first.w[0], rest.w[0]...), operation(first.w[1], rest.w[1]...),
           operation(first.w[2], rest.w[2]...)}};
}

/// What one classical Runge-Kutta step of y' = rate(y) adds to y.
template <class T, class Rate>
constexpr AttitudeState<T> rk4_increment(const AttitudeState<T>& y, const T& dt, Rate rate) {
  const auto rate_after = [&](const T& h, const AttitudeState<T>& k) {
    return rate(componentwise([&](const T& from, const T& by) { return from + h * by; }, y, k));
  };
  const T half_dt = T(0.5) * dt;
  const AttitudeState<T> k1 = rate(y);
  const AttitudeState<T> k2 = rate_after(half_dt, k1);
  const AttitudeState<T> k3 = rate_after(half_dt, k2);
  const AttitudeState<T> k4 = rate_after(dt, k3);
  const T sixth_dt = dt / T(6);
  const T two(2);
  return componentwise([&](const T& a, const T& b, const T& c,
                           const T& d) { return sixth_dt * (a + two * b + two * c + d); },
                       k1, k2, k3, k4);
}

/// One step without the closing normalisation. It is linear in q, so in real arithmetic
/// normalising after every step and after the last one agree.
template <class T>
constexpr AttitudeState<T> rk4_raw_step(const Mat3<T>& inertia, const AttitudeState<T>& y,
                                        const Vec3<T>& torque, const T& dt) {
  const auto rate = [&](const AttitudeState<T>& at) { return state_rate(inertia, at, torque); };
  return componentwise([](const T& from, const T& by) { return from + by; }, y,
                       rk4_increment(y, dt, rate));
}

/// One step on q as given, which is normalised once, at the end.
template <class T>
AttitudeState<T> rk4_step(const Mat3<T>& inertia, const AttitudeState<T>& y, const Vec3<T>& torque,
                          const T& dt) {
  const AttitudeState<T> next = rk4_raw_step(inertia, y, torque, dt);
  return make_state(next.q, next.w);
}

/// Normalises q, even for no steps, and then takes the steps.
template <class T>
AttitudeState<T> propagate(const Mat3<T>& inertia, const AttitudeState<T>& start,
                           const Vec3<T>& torque, const T& dt, std::uint64_t steps) {
  AttitudeState<T> y = make_state(start.q, start.w);
  for (std::uint64_t step = 0; step < steps; ++step) {
    y = rk4_step(inertia, y, torque, dt);
  }
  return y;
}

} // namespace ulpgauge
