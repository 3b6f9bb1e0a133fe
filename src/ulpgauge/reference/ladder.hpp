// A ladder: the fixed precisions at which an MPFR reference is tried, until one is enough.
//
//   for (Ladder ladder = ladder_for(format); !is_tight() && ladder.climb();) {
//     const PrecisionScope rung(ladder.bits);
//     ...
//   }
#pragma once

#include <algorithm>

#include "ulpgauge/number/format.hpp"

namespace ulpgauge {

/// The rungs are `first`, and then `factor` times the one before, with none above `top`.
struct Ladder {
  int first = 128;
  int top = 16384;
  int factor = 2;
  /// The present rung, or 0 before the first.
  int bits = 0;

  /// Goes to the next rung. False if it is on the top one already.
  constexpr bool climb() {
    const bool has_next = bits < top;
    bits = std::min(bits == 0 ? first : factor * bits, top);
    return has_next;
  }
};

/// The first rung leaves at least 64 bits below the subject's last. The top one is at least
/// `least_top`, and at least `least_ratio` times the first. By default it holds a cubic in binary64
/// numbers exactly, so a singular 3x3 matrix is always recognised.
constexpr Ladder ladder_for(const Format& subject, int least_top = Ladder().top,
                            int least_ratio = 8) {
  int first = Ladder().first;
  while (first < subject.precision + 64) {
    first *= 2;
  }
  return {first, std::max(least_top, least_ratio * first)};
}

} // namespace ulpgauge
