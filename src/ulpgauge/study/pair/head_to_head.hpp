// Which of two kernels is closer to the exact result, sample by sample, and where. Its figures
// describe the samples, and bound nothing.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "ulpgauge/measure/stage.hpp"
#include "ulpgauge/study/trial.hpp"

namespace ulpgauge::pair {

/// One trial for each kernel, with the same inputs, the same meaning and one criterion.
using Sides = std::array<Trial, 2>;

struct Score {
  /// The samples on which both errors count.
  std::uint64_t samples = 0;
  /// Those on which each kernel is the closer. The rest are ties: the errors have one rank, or
  /// both are below 2^-20.
  std::array<std::uint64_t, 2> wins{};
};

/// The samples at which a quantity lies in a range.
struct Region {
  DoubleInterval range;
  Score score;
  std::array<double, 2> median{};
  std::array<double, 2> worst{};
};

struct HeadToHead {
  Score score;
  /// The column, its absolute value or the norm of a group that best tells the ratio of the two
  /// errors. Empty, with no regions, if none tells it better than chance could.
  std::string quantity;
  /// In rising order, with about equally many samples.
  std::vector<Region> regions;
};

/// On the first of the sweep's samples: up to 65,536, and fewer for over 64 inputs.
HeadToHead head_to_head(const Sides& sides, Executor& executor);

} // namespace ulpgauge::pair
