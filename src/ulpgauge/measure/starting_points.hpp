// Starts for a search under a precondition that few random samples meet.
#pragma once

#include <cstdint>
#include <vector>

#include "ulpgauge/measure/problem.hpp"

namespace ulpgauge {

/// Up to `count` points, and 128 at most, of the domain's coordinates that intervals cannot tell
/// from ones that meet the kernel's precondition, found within a fixed budget. None if there is no
/// precondition, or if the domain has a table. The result depends on the arguments alone.
std::vector<std::vector<double>> starting_points(const Problem& problem, std::uint64_t seed,
                                                 std::uint64_t count);

} // namespace ulpgauge
