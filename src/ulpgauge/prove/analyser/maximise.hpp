// Branch and bound. The boxes always cover the domain, so the largest of their bounds holds
// whenever the search stops: the choice of cuts and the rules for stopping affect only how tight it
// is.
#pragma once

#include <cstdint>
#include <span>

#include "ulpgauge/prove/analyser/ratio.hpp"

namespace ulpgauge::analyser {

struct Maximum {
  Estimate bound;
  std::uint64_t boxes = 0;
  /// The largest bound met at a single point. No number of cuts could bring the bound below it.
  double floor = 0;
};

/// Bounds the largest of the ratios, in about `budget` operations at most.
Maximum maximise(std::span<Ratio> ratios, std::uint64_t budget);

} // namespace ulpgauge::analyser
