#pragma once

#include <vector>

#include "ulpgauge/catalog/kernel.hpp"

namespace ulpgauge {

/// `propagate` and its relatives.
std::vector<Kernel> trajectory_kernels();

} // namespace ulpgauge
