// The fixed ladder of precisions that the MPFR reference climbs.
#pragma once

#include <algorithm>

#include "ulpgauge/number/format.hpp"

namespace ulpgauge {

/// Rungs double from `first` to `top`.
struct Ladder {
  int first = 128;
  int top = 16384;
};

/// The first rung leaves at least 64 bits below the subject's last. The top one holds a cubic in
/// binary64 numbers exactly, so a singular 3x3 matrix is always recognised.
constexpr Ladder ladder_for(const Format& subject) {
  Ladder ladder;
  while (ladder.first < subject.precision + 64) {
    ladder.first *= 2;
  }
  ladder.top = std::max(ladder.top, 8 * ladder.first);
  return ladder;
}

} // namespace ulpgauge
