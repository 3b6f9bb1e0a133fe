#pragma once

#include <vector>

#include "ulpgauge/model/kernel.hpp"

namespace ulpgauge {

/// `propagate` and its relatives.
std::vector<Kernel> trajectory_kernels();

} // namespace ulpgauge
