// RK4 whose closing sums are compensated, so that rounding no longer grows with the step count.
#pragma once

#include "ulpgauge/kernels/dynamics/rigid_body.hpp"

namespace ulpgauge {

/// A state, and what rounding has so far left out of it. Start with `lost` at zero.
template <class T> struct CompensatedState {
  AttitudeState<T> y;
  AttitudeState<T> lost;
};

/// One step with Kahan's summation. A plain step commits an error of an ulp of the state; this one
/// commits a few ulps of the increment, which is smaller by about dt * norm(w).
///
/// q is not normalised, since that would round it afresh. The step is linear in q, so normalising
/// a copy whenever one is read gives the same attitude in real arithmetic.
template <class T>
constexpr CompensatedState<T> compensated_rk4_step(const Mat3<T>& inertia,
                                                   const CompensatedState<T>& state,
                                                   const Vec3<T>& torque, const T& dt) {
  const auto rate = [&](const AttitudeState<T>& at) { return state_rate(inertia, at, torque); };
  const auto add = [](const T& a, const T& b) { return a + b; };
  const auto left_out = [](const T& before, const T& after, const T& by) {
    return (before - after) + by;
  };
  const AttitudeState<T> owed = componentwise(add, rk4_increment(state.y, dt, rate), state.lost);
  const AttitudeState<T> next = componentwise(add, state.y, owed);
  return {next, componentwise(left_out, state.y, next, owed)};
}

} // namespace ulpgauge
