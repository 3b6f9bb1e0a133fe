// The error along one input, while the others stay as they are.
#pragma once

#include "ulpgauge/measure/problem.hpp"
#include "ulpgauge/study/explain/conditioning.hpp"
#include "ulpgauge/study/results.hpp"

namespace ulpgauge::explain {

/// The way along an input, from a sample of a problem whose subject and meaning are tapes.
struct Profiler {
  const Problem& problem;
  OutputEvaluator& evaluator;
  Conditioning& conditioning;
  std::size_t output;
  std::span<const Real> inputs;

  /// Sets the explanation's input and its profile, of about `points` points within the domain's
  /// box. The input is the one along which the error changes most, of the few that the output is
  /// most sensitive to. It sets nothing if no input has a range.
  void trace(std::size_t points, Explanation& explanation) const;
};

} // namespace ulpgauge::explain
