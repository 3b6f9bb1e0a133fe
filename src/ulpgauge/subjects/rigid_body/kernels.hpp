#pragma once

#include <string_view>
#include <vector>

#include "ulpgauge/model/kernel.hpp"

namespace ulpgauge {

/// `propagate` and its relatives.
std::vector<Kernel> trajectory_kernels();

/// Whether the built-in kernel of that name has the inputs and the reference of `propagate`.
bool means_propagation(std::string_view name);

} // namespace ulpgauge
