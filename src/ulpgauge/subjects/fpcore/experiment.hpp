// kernel = "FILE.fpcore", as docs/fpcore.md describes it.
#pragma once

#include <optional>

#include "ulpgauge/io/experiment/readers.hpp"

namespace ulpgauge {

/// The kernel that `kernel` names if it is a core of an FPCore file, and otherwise nothing.
std::optional<Kernel> read_fpcore_kernel(const CaseSource& source, Trial& trial);

} // namespace ulpgauge
