// Which roundings would have to be wider to halve an error.
//
// A widened operation keeps twice the digits, or more if that cannot do, and what reads its result
// takes that as it is. The output is still rounded to its own format. Every set named here has been
// run.
#pragma once

#include <cstdint>
#include <vector>

#include "ulpgauge/study/explain/attribution.hpp"

namespace ulpgauge::explain {

struct WideningFound {
  /// Empty if it is not enough to widen them all.
  std::vector<Node> nodes;
  Format format;
  /// The error with them widened, or with all if there are none, over the present one.
  double error_left = 0;
  bool is_fewest = false;
};

/// `attribution` is that of `subject`, and has some rounding. It runs about `work` instructions in
/// each of its three stages: it adds the worst roundings until the error is halved, drops those
/// that prove needless, and then tries every smaller set.
WideningFound find_widening(const Tape& subject, const Attributor& attributor,
                            const Attribution& attribution, std::uint64_t work);

} // namespace ulpgauge::explain
