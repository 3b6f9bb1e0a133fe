// The search for a tree of cuts. Coq recomputes every leaf, so nothing here is trusted.
#pragma once

#include <optional>

#include "ulpgauge/prove/certificate/statement.hpp"

namespace ulpgauge::certificate {

/// Whether a constant is no larger than another, but for the last bits of the checker's arithmetic.
inline bool reaches(double ulps, double target) { return ulps <= target * (1 + 1e-12); }

/// How many leaves a certificate may have in all. Coq's time is about that times a tape's length.
std::size_t leaf_limit(const Certificate& statement, std::uint64_t effort);

/// The goal's statement with its hints, and with `target` for its constant if cuts reach that, or
/// else the least that they do reach. It stops early once it gains little, unless it is still above
/// `limit`. The result depends on the arguments alone, and is empty if a box is left with no bound.
std::optional<Certificate> find_cuts(const Goal& goal, Certificate statement, double target,
                                     std::optional<double> limit);

} // namespace ulpgauge::certificate
