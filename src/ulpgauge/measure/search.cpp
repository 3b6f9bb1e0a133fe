// A search is several rounds of annealing runs. The first round starts them at random; each later
// one starts colder, from the best points so far, and from fewer of them. docs/search.md has the
// reasons.
#include "ulpgauge/measure/search.hpp"

#include <algorithm>
#include <memory>

#include "ulpgauge/measure/search/annealer.hpp"

namespace ulpgauge {
namespace {

using searching::Annealer;

/// How many of the best points the second round starts from.
constexpr std::size_t most_kept = 8;
constexpr std::uint64_t most_later_rounds = 4;
/// AnnealingRun::coldness, for the first round and for the second.
constexpr unsigned first_coldness = 4;
constexpr unsigned later_coldness = 6;

/// How a budget is spent. It depends on the problem's size, and never on the tier or the machine.
struct Plan {
  std::size_t lanes;
  std::uint64_t steps;
  std::uint64_t first_runs;
  std::uint64_t later_rounds;
  std::uint64_t later_runs;
};

/// How many evaluations a job can do well within a second.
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

Plan make_plan(const Problem& problem, std::uint64_t evaluations) {
  const std::uint64_t length = std::clamp<std::uint64_t>(evaluations / 8, 1, longest_run(problem));
  // A short run gets further with a few lanes and many steps.
  const std::size_t lanes = std::clamp<std::uint64_t>(length / 128, 1, block_lanes);
  const std::uint64_t steps = length / lanes;
  const std::uint64_t runs = evaluations / (lanes * steps);
  const std::uint64_t later = runs / 2;
  const std::uint64_t rounds = std::min(later / 2, most_later_rounds);
  const std::uint64_t each = rounds == 0 ? 0 : later / rounds;
  return {lanes, steps, runs - rounds * each, rounds, each};
}

/// A domain of a few rows or counts needs no more tries than it takes to meet them all.
std::uint64_t useful_evaluations(const Domain& domain, std::uint64_t evaluations) {
  double enough = 64;
  for (const Coordinate& coordinate : domain.coordinates) {
    if (!searching::is_discrete(coordinate)) {
      return evaluations;
    }
    enough *= coordinate.range.hi - coordinate.range.lo + 1;
  }
  return enough < static_cast<double>(evaluations) ? static_cast<std::uint64_t>(enough)
                                                   : evaluations;
}

class Rounds {
public:
  Rounds(const Problem& problem, std::size_t criterion, std::uint64_t seed, Executor& executor)
      : problem_(&problem), criterion_(criterion), seed_(seed), executor_(&executor) {}

  CriterionTally run(const Plan& plan, const std::optional<Candidate>& start) {
    if (start) {
      best_.push_back(*start);
    }
    run_round(plan, plan.first_runs, best_.size(), first_coldness);
    for (std::uint64_t round = 0; round < plan.later_rounds; ++round) {
      const auto stage = static_cast<unsigned>(most_later_rounds * round / plan.later_rounds);
      const std::size_t kept = std::min<std::size_t>(most_kept >> stage, plan.later_runs);
      best_.resize(std::min(best_.size(), kept));
      run_round(plan, plan.later_runs, best_.empty() ? 0 : plan.later_runs, later_coldness + stage);
    }
    return {.unresolved = unresolved_,
            .worst = best_.empty() ? std::nullopt : std::optional(best_.front())};
  }

private:
  /// The first `continued` runs start from the best points in turn, and the rest at random. Here a
  /// tally has an entry for each group of runs, and not for each criterion, so that the best point
  /// of every group comes back. Where all runs are continued, a group is those with one start.
  void run_round(const Plan& plan, std::uint64_t runs, std::uint64_t continued, unsigned coldness) {
    if (!best_.empty() && searching::is_infinite(best_.front().rank)) {
      return;
    }
    const std::size_t groups = continued >= runs ? best_.size() : 4 * most_kept;
    const auto make_worker = [&]() -> Stage::Worker {
      return [&, annealer = std::make_shared<Annealer>(*problem_, criterion_)](std::uint64_t job) {
        const Candidate* start = job < continued ? &best_[job % best_.size()] : nullptr;
        Tally tally(job % groups + 1);
        tally.back() =
            annealer->anneal({seed_, runs_done_ + job, plan.lanes, plan.steps, start, coldness});
        return tally;
      };
    };
    const Tally tally =
        executor_->run({"search", runs, runs * plan.lanes * plan.steps, make_worker});
    runs_done_ += runs;
    best_.clear();
    for (const CriterionTally& group : tally) {
      unresolved_ += group.unresolved;
      if (group.worst) {
        best_.push_back(*group.worst);
      }
    }
    std::sort(best_.begin(), best_.end(),
              [](const Candidate& a, const Candidate& b) { return a.beats(b); });
  }

  const Problem* problem_;
  std::size_t criterion_;
  std::uint64_t seed_;
  Executor* executor_;
  std::uint64_t runs_done_ = 0;
  std::uint64_t unresolved_ = 0;
  /// The worst error first.
  std::vector<Candidate> best_;
};

} // namespace

CriterionTally search(const Problem& problem, std::size_t criterion, std::uint64_t seed,
                      std::uint64_t evaluations, const std::optional<Candidate>& start,
                      Executor& executor) {
  const std::size_t coordinates = problem.domain.coordinates.size();
  if (evaluations == 0 || coordinates == 0) {
    return {.worst = start};
  }
  evaluations = useful_evaluations(problem.domain, evaluations);
  const std::uint64_t to_simplify = std::min<std::uint64_t>(evaluations / 8, 48 * coordinates);
  CriterionTally found = Rounds(problem, criterion, seed, executor)
                             .run(make_plan(problem, evaluations - to_simplify), start);
  if (!found.worst) {
    return found;
  }
  const auto only_job = [&](std::uint64_t /*job*/) {
    return Tally{{.worst = simplify(problem, criterion, *found.worst, to_simplify)}};
  };
  found.worst = executor.run({"simplify", 1, to_simplify, [&] { return only_job; }}).at(0).worst;
  return found;
}

Tally try_points(const Problem& problem, std::span<const std::vector<double>> points) {
  Sampler sampler(problem);
  BlockRanker ranker(problem.kernel, problem.format, problem.criteria, problem.filter);
  Block block(problem.domain.coordinates.size(), Format::binary64());
  block.resize(1);
  // Every rank reaches the floor of 0, and so is exact.
  std::vector<RankQuery> queries(problem.criteria.size(), {RankQuery::Ask::each_above_floor});
  Tally tally(queries.size());
  for (std::size_t n = 0; n < points.size(); ++n) {
    for (std::size_t c = 0; c < block.columns(); ++c) {
      block.column(c).fill(points[n][c]);
    }
    ranker.read(sampler.inputs(block), queries);
    for (std::size_t k = 0; k < queries.size(); ++k) {
      tally[k].unresolved += queries[k].unresolved != 0 ? 1U : 0U;
      tally[k].exceeded += queries[k].rank[0] >= exceeds_limit ? 1U : 0U;
      if (queries[k].rank[0] > (tally[k].worst ? tally[k].worst->rank : 0)) {
        tally[k].worst = {queries[k].rank[0], n, points[n]};
      }
    }
  }
  return tally;
}

} // namespace ulpgauge
