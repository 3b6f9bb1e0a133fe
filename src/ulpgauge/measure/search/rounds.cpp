#include "ulpgauge/measure/search/rounds.hpp"

#include <algorithm>
#include <utility>

#include "ulpgauge/measure/search/annealer.hpp"

namespace ulpgauge::searching {
namespace {

/// How many of the best points the second round starts from.
constexpr std::size_t most_kept = 8;
constexpr std::uint64_t most_later_rounds = 4;
/// AnnealingRun::coldness, for the first round and for the second.
constexpr unsigned first_coldness = 4;
constexpr unsigned later_coldness = 6;

/// How a budget is spent. Stored checkpoints rest on this.
struct Plan {
  std::size_t lanes;
  std::uint64_t steps;
  std::uint64_t first_runs;
  std::uint64_t later_rounds;
  std::uint64_t later_runs;
};

Plan make_plan(std::uint64_t evaluations, std::uint64_t longest) {
  const std::uint64_t length = std::clamp<std::uint64_t>(evaluations / 8, 1, longest);
  // A short run gets further with a few lanes and many steps.
  const std::size_t lanes = std::clamp<std::uint64_t>(length / 128, 1, block_lanes);
  const std::uint64_t steps = length / lanes;
  const std::uint64_t runs = evaluations / (lanes * steps);
  const std::uint64_t later = runs / 2;
  const std::uint64_t rounds = std::min(later / 2, most_later_rounds);
  const std::uint64_t each = rounds == 0 ? 0 : later / rounds;
  return {lanes, steps, runs - rounds * each, rounds, each};
}

void sort(std::vector<Candidate>& candidates) {
  std::ranges::stable_sort(candidates, &Candidate::beats);
}

class Rounds {
public:
  Rounds(const Annealing& annealing, const Plan& plan, Executor& executor)
      : annealing_(&annealing), plan_(plan), executor_(&executor) {}

  Found run(std::vector<Candidate> starts) {
    last_.best = std::move(starts);
    run_round(plan_.first_runs, annealing_->low_bits > 0 ? plan_.first_runs : last_.best.size(),
              first_coldness);
    for (std::uint64_t round = 0; round < plan_.later_rounds; ++round) {
      const auto stage = static_cast<unsigned>(most_later_rounds * round / plan_.later_rounds);
      const std::size_t kept = std::min<std::size_t>(most_kept >> stage, plan_.later_runs);
      last_.best.resize(std::min(last_.best.size(), kept));
      run_round(plan_.later_runs, last_.best.empty() ? 0 : plan_.later_runs,
                later_coldness + stage);
    }
    return all_.best.empty() && all_.evaluations == 0 ? last_ : all_;
  }

private:
  /// The first `continued` runs start from the last round's best points in turn, and the rest at
  /// random. Where all runs are continued, a group is those with one start.
  void run_round(std::uint64_t runs, std::uint64_t continued, unsigned coldness) {
    if (last_.is_final()) {
      return;
    }
    const std::vector<Candidate> starts = std::exchange(last_, {}).best;
    const std::size_t groups = continued >= runs ? starts.size() : 4 * most_kept;
    const auto make_worker = [&]() -> Stage::Worker {
      return [&, annealer =
                     std::make_shared<Annealer>(annealing_->make_objective())](std::uint64_t job) {
        const Candidate* start = job < continued ? &starts[job % starts.size()] : nullptr;
        return in_group(job % groups,
                        annealer->anneal({annealing_->seed, runs_done_ + job, plan_.lanes,
                                          plan_.steps, start, coldness, annealing_->low_bits}));
      };
    };
    last_.evaluations = runs * plan_.lanes * plan_.steps;
    last_.add(executor_->run({annealing_->label, runs, last_.evaluations, make_worker}));
    all_.add(last_);
    runs_done_ += runs;
  }

  const Annealing* annealing_;
  Plan plan_;
  Executor* executor_;
  std::uint64_t runs_done_ = 0;
  Found last_;
  Found all_;
};

} // namespace

void Found::add(const Tally& groups) {
  for (const CriterionTally& group : groups) {
    unresolved += group.unresolved;
    if (group.worst) {
      best.push_back(*group.worst);
    }
  }
  sort(best);
}

void Found::add(const Found& other) {
  best.insert(best.end(), other.best.begin(), other.best.end());
  sort(best);
  unresolved += other.unresolved;
  evaluations += other.evaluations;
}

Tally in_group(std::uint64_t group, CriterionTally tally) {
  Tally groups(group + 1);
  groups.back() = std::move(tally);
  return groups;
}

std::uint64_t longest_run(const Problem& problem) {
  const Kernel& kernel = problem.kernel;
  if (!kernel.reference.has_tape()) {
    return std::clamp<std::uint64_t>((1U << 16U) / problem.domain.coordinates.size(), 16, 512);
  }
  const std::uint64_t operations =
      kernel.reference.tape().code.size() + problem.domain.recipe.code.size();
  const std::uint64_t allowance = problem.format.emulated ? 1U << 21U : 1U << 28U;
  return std::clamp<std::uint64_t>(allowance / (operations + 1), 64, 1U << 18U);
}

Found anneal(const Annealing& annealing, std::uint64_t evaluations, std::vector<Candidate> starts,
             Executor& executor) {
  return Rounds(annealing, make_plan(evaluations, annealing.longest_run), executor)
      .run(std::move(starts));
}

} // namespace ulpgauge::searching
