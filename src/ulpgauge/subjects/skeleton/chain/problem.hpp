// Experiments on chains and on models (docs/chains.md).
#pragma once

#include "ulpgauge/io/experiment/readers.hpp"

namespace ulpgauge::chain {

/// Sets the kernel, the format and the domain, and gives true, if the experiment is on chains or
/// on `models`. Throws InputError.
bool read_problem(const CaseSource& source, Trial& trial);

} // namespace ulpgauge::chain
