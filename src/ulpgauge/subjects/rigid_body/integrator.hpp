// The subject: a scenario stepped in floating point.
#pragma once

#include <cstdint>
#include <memory>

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

class Integrator {
public:
  virtual ~Integrator() = default;
  virtual void advance(std::uint64_t steps) = 0;
  [[nodiscard]] virtual AttitudeState<Real> state() const = 0;
};

/// At step 0, with q normalised. The scenario's numbers must be numbers of `format`.
std::unique_ptr<Integrator> make_integrator(const Scenario& scenario, const Format& format,
                                            Scheme scheme);

} // namespace ulpgauge::trajectory
