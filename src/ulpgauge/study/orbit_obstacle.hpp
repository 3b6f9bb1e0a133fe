// Telling the user at which step an iteration's samples were lost. The remark is kept in the
// claim's note, so stored results have it too.
#pragma once

#include <string_view>

#include "ulpgauge/measure/problem.hpp"
#include "ulpgauge/study/results.hpp"

namespace ulpgauge {

/// For an iteration with unresolved samples, or with none that counted: finds the first such sample
/// of the sweep, and adds to the claim's note what stops its run.
void remark_on_obstacle(const Problem& problem, std::size_t criterion, std::uint64_t seed,
                        ClaimResult& claim);

/// That remark; empty if the claim has none.
std::string_view obstacle_remark(const ClaimResult& claim);

} // namespace ulpgauge
