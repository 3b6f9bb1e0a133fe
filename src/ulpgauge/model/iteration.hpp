// An iteration: one kernel, the step, run again and again on its own outputs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "ulpgauge/model/kernel.hpp"

namespace ulpgauge {

/// An input of the step is a part of the state if an output feeds it, a measurement if a table
/// gives it, and otherwise a parameter, which keeps its value. The whole run takes the step's
/// inputs other than the measurements, in their order, and gives the last step's outputs.
struct Iteration {
  /// Its reference is a tape. Its subject may be opaque.
  Kernel step;
  /// At least 1.
  std::uint64_t count = 1;
  /// For each output column of the step, the input column that it becomes, if any. The subject's
  /// output is rounded to that column's format on the way, and the meaning's is not.
  std::vector<std::optional<std::size_t>> feeds;
  /// The input columns that are measurements, in rising order.
  std::vector<std::size_t> measurements;
  /// Null if there are none. Step k, from 0, reads row k, which has a number of each one's format.
  std::shared_ptr<const std::vector<std::vector<Real>>> rows;
};

} // namespace ulpgauge
