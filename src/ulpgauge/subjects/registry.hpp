// Every kernel that has a name.
#pragma once

#include <string_view>
#include <vector>

#include "ulpgauge/io/experiment/readers.hpp"
#include "ulpgauge/model/kernel.hpp"

namespace ulpgauge {

const std::vector<Kernel>& all_kernels();

/// Throws InputError, with the nearest name.
const Kernel& find_kernel(std::string_view name);

/// The ProblemReader for an experiment that names its kernel or its models.
void read_named_problem(const CaseSource& source, Trial& trial);

} // namespace ulpgauge
