// The automatic analyser (docs/analyser.md).
//
// Guaranteed: a bound that it gives holds for every input of the goal that meets the kernel's
// precondition, subnormals included, and under all that the goal's options allow. Best effort: that
// it finds one, and how tight that is. The result depends on the arguments alone.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "ulpgauge/prove/goal.hpp"

namespace ulpgauge {

struct Analysis {
  /// The goal's K, rounded up.
  std::optional<double> ulps;
  /// How the bound was reached, or why there is none.
  std::string detail;
};

/// In interval operations; worth about a second. A goal's `effort` multiplies it.
constexpr std::uint64_t analyser_budget = 32'000'000;

Analysis analyse(const Goal& goal, std::uint64_t budget = analyser_budget);

} // namespace ulpgauge
