#pragma once

#include <cstddef>
#include <cstdint>

#include "ulpgauge/measure/problem.hpp"
#include "ulpgauge/measure/tally.hpp"

namespace ulpgauge::searching {

/// Takes non-zero bits out of the witness's coordinates wherever that does not lower its rank, in
/// at most `evaluations` tries.
Candidate simplify(const Problem& problem, std::size_t criterion, Candidate witness,
                   std::uint64_t evaluations);

} // namespace ulpgauge::searching
