#pragma once

#include <vector>

#include "ulpgauge/measure/error_evaluator.hpp"

namespace ulpgauge {

struct EnclosedOutputs {
  std::vector<Interval> exact;
  /// Whether each one either has no value, or is no wider than 2^-80 of the largest exact output
  /// (2^-1100 if all are zero).
  bool is_tight = false;
};

/// Climbs the ladder, on the sample that `evaluator` has just loaded, until the outputs are tight.
EnclosedOutputs enclose_outputs(ErrorEvaluator& evaluator);

} // namespace ulpgauge
