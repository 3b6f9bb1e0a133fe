// Drift curves for a reader.
#pragma once

#include <string>
#include <vector>

#include "ulpgauge/study/results.hpp"

namespace ulpgauge::report {

/// A row for each curve, with its last error, its growth and how long it keeps its tolerance; and a
/// line for each that ends early. Empty if there are none.
std::string drift_summary(const std::vector<Drift>& drifts);

/// The curves of one run side by side, with a row for each power of ten and for their last steps.
std::string drift_by_decade(const std::vector<Drift>& drifts);

/// A plot for each name, with a line for each case.
std::vector<Series> drift_series(const std::vector<Drift>& drifts);

} // namespace ulpgauge::report
