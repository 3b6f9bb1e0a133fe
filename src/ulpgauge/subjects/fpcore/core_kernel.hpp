#pragma once

#include "ulpgauge/model/kernel.hpp"
#include "ulpgauge/subjects/fpcore/translator.hpp"

namespace ulpgauge::fpcore {

/// The kernel of a core, less its name. `format` stands in for the core's own precision. Throws
/// Malformed or Unsupported.
Kernel core_kernel(const Definition& core, File& file, const std::optional<Format>& format);

} // namespace ulpgauge::fpcore
