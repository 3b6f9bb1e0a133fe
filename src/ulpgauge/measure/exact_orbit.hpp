// An iteration's meaning: the enclosure of its orbit, for as long as the step's loops end.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "ulpgauge/model/rounded_orbit.hpp"
#include "ulpgauge/reference/iteration/orbit.hpp"

namespace ulpgauge {

/// The map that an ExactOrbit takes. Throws InputError for a step past its limits.
StepMap step_map_of(const Iteration& iteration);

/// An OrbitEnclosure that also stops where a step fails Signature::termination, in the subject or
/// in the meaning. It aims at the thread's precision as it is made. For one thread.
class ExactOrbit {
public:
  /// At step 0. The iteration and its map must outlive it.
  ExactOrbit(const Iteration& iteration, const StepMap& map, std::span<const Real> inputs,
             const Format& format);

  /// Goes forward to a step, at most the iteration's count. False if it meets an obstacle.
  bool advance_to(std::uint64_t step);

  /// As those of an OrbitEnclosure.
  [[nodiscard]] std::vector<Interval> outputs() const;
  /// A clause that starts "at step 12"; empty if there is none.
  [[nodiscard]] std::string obstacle() const;

private:
  [[nodiscard]] bool meaning_has_ended() const;

  std::size_t output_count_;
  OrbitEnclosure enclosure_;
  /// Present if the step has conditions to meet.
  std::optional<RoundedOrbit> subject_;
  std::optional<std::uint64_t> unended_step_;
};

/// The reference of a whole run. Throws as `step_map_of` does.
KernelReference iterated_reference(Iteration iteration);

/// What keeps the run from these inputs from being enclosed to its end, as ExactOrbit words it.
/// Empty if nothing does, or if the kernel is no iteration.
std::string orbit_obstacle(const Kernel& kernel, const Format& format,
                           std::span<const Real> inputs);

} // namespace ulpgauge
