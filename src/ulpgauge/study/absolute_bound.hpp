// A proved bound and a witness for a formula's worst absolute error.
#pragma once

#include <cstdint>

#include "ulpgauge/measure/precondition.hpp"
#include "ulpgauge/study/results.hpp"

namespace ulpgauge {

constexpr std::uint64_t absolute_bound_seed = 1;

/// In the kernel's default format, for a kernel of scalar inputs.
/// - `proved_ulps` is an absolute error, and covers all of `box`. The claim's limit is that bound
///   rounded up to four digits; without a bound the claim only measures.
/// - `proof_detail` says how the bound was reached, or why there is none.
/// - The witness also meets the kernel's precondition, unless the box is said to be the whole of
///   it. It is absent if the box is unbounded or no input tried had a value.
ClaimResult bound_absolute_error(const Kernel& kernel, const AllowedBox& box);

} // namespace ulpgauge
