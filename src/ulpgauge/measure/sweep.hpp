#pragma once

#include <cstdint>

#include "ulpgauge/measure/problem.hpp"
#include "ulpgauge/measure/stage.hpp"

namespace ulpgauge {

/// Measures samples 0 to `samples` - 1 under every criterion. The problem must outlive the stage.
Stage sweep_stage(const Problem& problem, std::uint64_t seed, std::uint64_t samples);

} // namespace ulpgauge
