// One row of `propagate` inputs, and the types that the trajectory code shares.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "ulpgauge/model/columns.hpp"
#include "ulpgauge/model/convert.hpp"
#include "ulpgauge/model/kernel.hpp"
#include "ulpgauge/number/interval.hpp"

namespace ulpgauge::trajectory {

constexpr std::uint64_t max_steps = 100'000'000;

/// A rigid body under a constant body torque, and its state at time zero. Every number is exact.
struct Motion {
  Mat3<Real> inertia;
  AttitudeState<Real> start;
  Vec3<Real> torque;
};

/// A motion, and the steps that follow it.
struct Scenario {
  Motion motion;
  Real dt;
  std::uint64_t steps = 0;
};

/// The input groups of `propagate`.
std::vector<Group> scenario_groups();
/// The columns of scenario_groups(). Throws InputError unless the count is whole and in range.
Scenario read_scenario(std::span<const Real> inputs);
/// Throws InputError unless `count` is a whole number from 0 to max_steps.
std::uint64_t step_count(const Real& count);
/// The whole number nearest to duration / dt. Throws InputError unless there is one, at least 0.
Real steps_in(const Real& duration, const Real& dt);

/// Whether there is neither a rate nor a torque.
bool is_at_rest(const Motion& motion);

} // namespace ulpgauge::trajectory
