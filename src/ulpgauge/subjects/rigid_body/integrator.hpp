// The subject: a scenario stepped in floating point.
#pragma once

#include "ulpgauge/subjects/rigid_body/scenario.hpp"

namespace ulpgauge::trajectory {

enum class Scheme : std::uint8_t {
  plain,
  compensated,
  // The rest are faulty on purpose, to show what a test lets through.
  /// Euler's equation without w x I w.
  gyroscopic_dropped,
  gyroscopic_flipped,
  /// q' = (0, w) q / 2, as if w were an inertial rate.
  product_swapped,
  /// The midpoint rule in place of RK4.
  second_order,
};

/// The state after each of `steps`, which must not fall. Step 0 has q normalised. The scenario's
/// numbers must be numbers of `format`.
std::vector<AttitudeState<Real>> integrate(const Scenario& scenario, const Format& format,
                                           Scheme scheme, std::span<const std::uint64_t> steps);

} // namespace ulpgauge::trajectory
