#pragma once

#include <string>
#include <vector>

#include "ulpgauge/catalog/kernel.hpp"

namespace ulpgauge {

/// A line for each population that suits the kernel: its name, parameters and what it fills.
std::vector<std::string> describe_populations(const Kernel& kernel);

} // namespace ulpgauge
