// Telling the user that samples are unresolved because they fail Signature::termination. The
// remark is kept in the claim's note, so stored results have it too.
#pragma once

#include <cstdint>
#include <string_view>

#include "ulpgauge/measure/problem.hpp"
#include "ulpgauge/study/results.hpp"

namespace ulpgauge {

/// The ways to fail it, as a clause.
constexpr std::string_view termination_causes =
    "a loop needs more steps than its limit, an assertion fails, an index or an integer is out of "
    "range, a variable is not set, or this format changes a test of constants";

/// If the claim has unresolved samples and the kernel's loops have a limit, adds a remark to its
/// note. A tally does not keep causes, so the remark is certain only if the sweep's first samples
/// show it.
void remark_on_loop_limit(const Problem& problem, std::size_t criterion, std::uint64_t seed,
                          ClaimResult& claim);

/// That remark; empty if the claim has none.
std::string_view loop_limit_remark(const ClaimResult& claim);

} // namespace ulpgauge
