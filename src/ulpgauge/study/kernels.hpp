// Every kernel that has a name.
#pragma once

#include <string_view>
#include <vector>

#include "ulpgauge/catalog/kernel.hpp"

namespace ulpgauge {

const std::vector<Kernel>& all_kernels();

/// Throws InputError, with the nearest name.
const Kernel& find_kernel(std::string_view name);

} // namespace ulpgauge
