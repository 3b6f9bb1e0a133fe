// A look at the first samples of a sweep in MPFR alone, so that what it finds is the same for every
// fast filter.
#pragma once

#include <cstdint>

#include "ulpgauge/measure/problem.hpp"

namespace ulpgauge {

struct Probe {
  /// At least 1.
  std::uint64_t samples = 0;
  /// How many of them are unresolved because a loop needs more steps than were unrolled.
  std::uint64_t past_loop_limit = 0;
  /// What confirming them all cost, in the units of reference/progress.hpp.
  std::uint64_t work = 0;
};

/// Confirms up to 64 samples under one criterion, and fewer if they are costly.
Probe probe(const Problem& problem, std::size_t criterion, std::uint64_t seed);

} // namespace ulpgauge
