// The law by which a drift curve grows. It is an estimate from one run, and no verdict rests on it.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "ulpgauge/study/results.hpp"

namespace ulpgauge {

struct Growth {
  /// As Drift::growth.
  std::string name;
  /// The p of the error's best fit to step^p, unless it is exponential or was not fitted.
  std::optional<double> exponent;
  /// If it is exponential, the steps that it takes to double.
  std::optional<double> doubling_steps;
};

/// The points are those of a Drift, evenly spread over the logarithm of the step.
Growth estimate_growth(std::span<const Drift::Point> points);

} // namespace ulpgauge
