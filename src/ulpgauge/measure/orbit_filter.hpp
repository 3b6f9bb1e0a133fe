// The fast filter of kernels that repeat a step: each lane follows one sample's whole run.
#pragma once

#include <functional>
#include <memory>

#include "ulpgauge/measure/fast_filter.hpp"
#include "ulpgauge/reference/iteration/lane_orbit.hpp"

namespace ulpgauge {

/// How a kernel's reference, which has no extras, comes from the orbits of a map.
struct OrbitMeaning {
  /// Its outputs start with the kernel's.
  std::shared_ptr<const StepMap> map;
  /// Changes a copy of the kernel's inputs so that it starts with the step's, and gives the steps
  /// that each sample takes. A sample that takes none goes to MPFR.
  std::function<lanes::StepCounts(Block&)> start;
  /// How many of the map's last outputs are conditions of Signature::termination.
  std::size_t conditions = 0;
  /// A block costs the same however few samples it has. With fewer than this, MPFR is quicker.
  std::size_t least_samples = 1;
  /// Likewise for a second try in balls, at the samples that estimates could not follow.
  std::size_t least_samples_in_balls = 3;
};

/// Null if it does not serve the case.
std::unique_ptr<FastFilter> make_orbit_filter(const Kernel& kernel, const Format& format,
                                              std::span<const Criterion> criteria,
                                              OrbitMeaning meaning);

/// The same for a kernel whose subject is an Iteration. `make_ball_filter` calls it.
std::unique_ptr<FastFilter> make_iteration_filter(const Kernel& kernel, const Format& format,
                                                  std::span<const Criterion> criteria);

} // namespace ulpgauge
