// The deviations of inputs that carry error move only the exact value, and almost linearly. So the
// roundings are aimed at without that noise, and each deviation then goes to its worse end.
#include <memory>

#include "ulpgauge/measure/search/aimed.hpp"

namespace ulpgauge::searching {
namespace {

constexpr std::size_t most_points = 8;

/// The coordinates that are deviations.
std::vector<std::size_t> deviations_of(const Problem& problem) {
  const Tape& recipe = problem.domain.recipe;
  std::vector<std::size_t> deviations;
  for (const Node output : std::span(recipe.outputs).last(problem.kernel.uncertainties.size())) {
    const Instruction& source = recipe.code[output];
    if (source.op == Op::input && source.index < problem.domain.coordinates.size()) {
      deviations.push_back(source.index);
    }
  }
  return deviations;
}

CriterionTally try_ends(const Candidate& start, std::span<const std::size_t> deviations,
                        Objective& objective) {
  CriterionTally tally{.worst = start};
  objective.points.resize(2);
  for (const std::size_t c : deviations) {
    objective.put(0, tally.worst->point);
    objective.put(1, tally.worst->point);
    objective.points.column(c)[0] = objective.coordinates[c].range.lo;
    objective.points.column(c)[1] = objective.coordinates[c].range.hi;
    objective.keep_worst(0, 0, tally);
  }
  return tally;
}

} // namespace

Found aim_at_roundings_and_deviations(const Task& task, Executor& executor) {
  const std::vector<std::size_t> deviations = deviations_of(*task.problem);
  if (deviations.empty()) {
    return aim_at_roundings(task, executor);
  }
  Problem pinned = *task.problem;
  for (const std::size_t c : deviations) {
    DoubleInterval& range = pinned.domain.coordinates[c].range;
    range.lo = range.hi = std::clamp(0.0, range.lo, range.hi);
  }
  Found found = aim_at_roundings({&pinned, task.criterion, task.seed, task.evaluations}, executor);
  const std::uint64_t jobs = std::min(found.best.size(), most_points);
  const std::uint64_t evaluations = jobs * 2 * deviations.size();
  const auto make_worker = [&]() -> Stage::Worker {
    return [&, error = std::make_shared<MeasuredError>(*task.problem, task.criterion)](
               std::uint64_t job) {
      return in_group(job, try_ends(found.best[job], deviations, *error));
    };
  };
  if (jobs > 0) {
    found.add(executor.run({"deviations", jobs, evaluations, make_worker}));
    found.evaluations += evaluations;
  }
  return found;
}

} // namespace ulpgauge::searching
