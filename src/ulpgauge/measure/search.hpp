#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "ulpgauge/measure/problem.hpp"
#include "ulpgauge/measure/stage.hpp"

namespace ulpgauge {

/// Looks for the worst sample of the domain under one criterion, in about `evaluations` tries, and
/// simplifies it to few non-zero bits where that keeps its rank. `start` is the sweep's worst, if
/// there is one. The result depends on the arguments alone, and not on the executor. It
/// holds the worst sample, and the number of tries that were unresolved.
CriterionTally search(const Problem& problem, std::size_t criterion, std::uint64_t seed,
                      std::uint64_t evaluations, const std::optional<Candidate>& start,
                      Executor& executor);

/// Measures each of `points` under every criterion. An entry holds the worst of them, numbered by
/// its place in `points`, and how many were unresolved.
Tally try_points(const Problem& problem, std::span<const std::vector<double>> points);

/// Takes non-zero bits out of the witness's coordinates wherever that does not lower its rank, in
/// at most `evaluations` tries.
Candidate simplify(const Problem& problem, std::size_t criterion, Candidate witness,
                   std::uint64_t evaluations);

} // namespace ulpgauge
