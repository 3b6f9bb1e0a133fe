#pragma once

#include "ulpgauge/prove/iteration/tube.hpp"

namespace ulpgauge::run_proof {

/// The largest bounds of the pieces that cover a goal's box.
struct Cover {
  /// At the run's last step, which is finite, and at every step of a run of any length.
  Bound last;
  Bound always;
  std::size_t pieces = 0;
};

/// In about `budget` operations at most, or half as many again if it lowers `always`. Throws
/// Blocked.
Cover search(Step& step, std::uint64_t budget);

} // namespace ulpgauge::run_proof
