#pragma once

#include <vector>

#include "ulpgauge/measure/problem.hpp"
#include "ulpgauge/study/results.hpp"

namespace ulpgauge {

/// A kernel's inputs from those of a witness.
std::vector<Real> inputs_of(const Witness& witness, const Problem& problem);

} // namespace ulpgauge
