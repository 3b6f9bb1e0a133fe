// The subject: a scenario stepped in floating point.
#pragma once

#include <cstdint>
#include <memory>

#include "ulpgauge/measure/trajectory/scenario.hpp"

namespace ulpgauge::trajectory {

enum class Scheme : std::uint8_t {
  plain,
  compensated,
  /// Faulty on purpose, to show what a test lets through: Euler's equation without w x I w.
  gyroscopic_dropped,
  /// Likewise: with that term's sign flipped.
  gyroscopic_flipped,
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
