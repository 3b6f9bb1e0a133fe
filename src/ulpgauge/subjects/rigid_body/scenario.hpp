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

enum class Meaning : std::uint8_t {
  /// RK4 in real arithmetic.
  rk4,
  /// The true solution at steps * dt. Real RK4 is then an extra, `rk4_q` and `rk4_w`.
  solution,
};

/// The input groups of `propagate`.
std::vector<Group> scenario_groups();
/// The columns of scenario_groups(). Throws InputError unless the count is whole and in range.
Scenario read_scenario(std::span<const Real> inputs);

/// Whether there is neither a rate nor a torque.
bool is_at_rest(const Motion& motion);

/// The highest precision that is worth trying for a subject in `format`.
int top_precision_for(Meaning meaning, const Format& format);

} // namespace ulpgauge::trajectory
