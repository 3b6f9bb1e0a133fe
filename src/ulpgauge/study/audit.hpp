#pragma once

#include <cstddef>

#include "ulpgauge/measure/stage.hpp"
#include "ulpgauge/study/trial.hpp"

namespace ulpgauge {

/// Asks whether a claim's tolerance is too large. `result` has its histogram and its witness.
Audit audit_claim(const Trial& trial, std::size_t claim, const ClaimResult& result,
                  Executor& executor);

} // namespace ulpgauge
