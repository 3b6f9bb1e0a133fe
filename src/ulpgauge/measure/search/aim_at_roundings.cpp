// An error is noise in the low bits of the inputs, but the most that it can be is smooth between
// the edges of binades. So the high bits are chosen first, by annealing that estimate, and the low
// bits after them: by a lattice, and then by annealing the error itself.
#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <memory>

#include "ulpgauge/measure/search/aimed.hpp"
#include "ulpgauge/measure/search/alignment.hpp"

namespace ulpgauge::searching {
namespace {

/// What a lattice counts as, in evaluations. It takes about as long as so many.
constexpr std::uint64_t alignment_cost = 24'576;
constexpr std::uint64_t least_evaluations = 250'000;
/// Past this, more adds nothing.
constexpr std::uint64_t most_evaluations = 100'000'000;
/// Many short runs find the highest peak more often than a few long ones.
constexpr std::uint64_t longest_estimating_run = 2048;
constexpr std::size_t blocks_drawn = 4;
constexpr std::size_t most_peaks = 8;
/// The squares of smaller numbers may underflow in the guide, which would spoil a unit.
constexpr double least_coordinate = 0x1p-200;

/// How many leading bits of a coordinate decide the binades, near enough.
int high_bits(const Problem& problem) { return std::min(working_precision(problem) * 3 / 8, 11); }

/// Moves each coordinate by up to 2^-bits of itself, and back into its range if it leaves that. How
/// far follows from its value and `key`.
void scramble(std::span<const Coordinate> coordinates, int bits, std::uint64_t key,
              std::vector<double>& point) {
  const double reach = 1 / static_cast<double>(std::uint64_t{1} << static_cast<unsigned>(bits));
  for (std::size_t c = 0; c < coordinates.size(); ++c) {
    const double x = point[c];
    SplitMix64 random(std::bit_cast<std::uint64_t>(x), key + c);
    const double move = x * reach * random.sign() * (0.25 + 0.75 * random.fraction());
    const auto [lo, hi] = coordinates[c].range;
    const double size =
        coordinates[c].distribution == Distribution::signed_binades ? std::abs(x + move) : x + move;
    if (can_move(coordinates[c])) {
      point[c] = confine(coordinates[c], lo <= size && size <= hi ? x + move : x - move);
    }
  }
}

/// A guide for each term, made when it is first needed.
class Guides {
public:
  explicit Guides(const Task& task) : task_(&task) {}

  Guide& of_term(std::size_t term) {
    const auto found = guides_.find(term);
    return found != guides_.end()
               ? found->second
               : guides_.emplace(term, Guide::of_term(*task_->problem, task_->measured(), term))
                     .first->second;
  }

  /// Makes a point of FirstOrderError into one of the domain, and gives the guide of its term. The
  /// estimate is true only of numbers that have low bits to choose, which 1/2 or the end of a range
  /// has not, so it is always taken a little to one side.
  Guide& decode(std::vector<double>& point) {
    const auto term = static_cast<std::size_t>(point.back());
    point.pop_back();
    scramble(task_->problem->domain.coordinates, high_bits(*task_->problem), 0, point);
    return of_term(term);
  }

private:
  const Task* task_;
  std::map<std::size_t, Guide> guides_;
};

/// Ranks Slopes::first_order_error over its unit. One more coordinate picks the term.
class FirstOrderError final : public Objective {
public:
  explicit FirstOrderError(const Task& task)
      : Objective(with_term(task), {high_bits(*task.problem) + 3, -40, 40}), guides_(task) {}

  void evaluate() override {
    for (std::size_t lane = 0; lane < points.size(); ++lane) {
      get(lane, point_);
      Guide& guide = guides_.decode(point_);
      guide.run(point_);
      guide.slopes.differentiate(guide.results[0]);
      const double error = guide.slopes.first_order_error(guide.first_of_kernel) /
                           guide.slopes.value(*guide.follower);
      const auto is_lost = [](double x) { return x != 0 && std::abs(x) < least_coordinate; };
      const bool counts = error >= 0 && error < infinity && std::ranges::none_of(point_, is_lost);
      query.rank[lane] = counts ? cell_of(error) : 0;
    }
  }

private:
  static std::vector<Coordinate> with_term(const Task& task) {
    std::vector<Coordinate> coordinates = task.problem->domain.coordinates;
    coordinates.push_back(
        {Distribution::cycle, {0, static_cast<double>(task.measured().terms.size() - 1)}});
    return coordinates;
  }

  Guides guides_;
  std::vector<double> point_;
};

/// For one thread.
class Aligner {
public:
  explicit Aligner(const Task& task)
      : task_(&task), guides_(task), objective_(*task.problem, task.criterion) {}

  /// Each job has a lattice of its own, around a point that has the peak's high bits.
  CriterionTally align(const Candidate& peak, std::uint64_t job) {
    const Problem& problem = *task_->problem;
    SplitMix64 random(~task_->seed, job);
    std::vector<double> point = peak.point;
    Guide& guide = guides_.decode(point);
    scramble(problem.domain.coordinates, high_bits(problem) + 5, random.bits(), point);
    Alignment alignment(problem, guide, point, random);
    CriterionTally tally;
    objective_.points.resize(block_lanes);
    for (std::size_t block = 0; block < blocks_drawn; ++block) {
      for (std::size_t lane = 0; lane < block_lanes; ++lane) {
        objective_.put(lane, alignment.draw(random));
      }
      objective_.keep_worst(job, 0, tally);
    }
    return tally;
  }

private:
  const Task* task_;
  Guides guides_;
  MeasuredError objective_;
};

/// The estimate is of abs(computed - out), and only formats that doubles hold have low bits here.
bool can_be_guided(const Task& task) {
  const Problem& problem = *task.problem;
  return task.evaluations >= least_evaluations && task.measured().text.error.empty() &&
         problem.kernel.reference.has_tape() && problem.format.fits_double() &&
         working_precision(problem) >= Format::binary32().precision &&
         task.evaluations / problem.domain.coordinates.size() >= 1024;
}

/// Where the estimate is highest, as points of FirstOrderError. Not every peak's roundings can be
/// worst together, so half of them are chosen for being lower than those before.
Found find_peaks(const Task& task, std::uint64_t evaluations, Executor& executor) {
  const Problem& problem = *task.problem;
  // In evaluations, which spend more on moving a point and less on each operation.
  const std::uint64_t cost = problem.kernel.reference.tape().code.size() < 256 ? 8 : 16;
  const Annealing annealing{"high bits", [&] { return std::make_unique<FirstOrderError>(task); },
                            ~task.seed,
                            std::min(longest_run(problem) / cost, longest_estimating_run)};
  std::vector<Candidate> starts;
  if (task.start) {
    // Its estimate is not known, so any move beats it.
    starts.push_back({1, 0, task.start->point});
    starts.back().point.push_back(0);
  }
  const Found all = anneal(annealing, evaluations / cost, starts, executor);
  Found peaks{.evaluations = all.evaluations * cost};
  constexpr Rank one_percent = 1U << 14U;
  for (const Candidate& peak : all.best) {
    const std::size_t count = peaks.best.size();
    const bool is_lower = count > 0 && peak.rank + one_percent < peaks.best.back().rank;
    if (count < most_peaks / 2 || (count < most_peaks && is_lower)) {
      peaks.best.push_back(peak);
    }
  }
  return peaks;
}

} // namespace

Found aim_at_roundings(const Task& task, Executor& executor) {
  if (!can_be_guided(task)) {
    return {};
  }
  const Problem& problem = *task.problem;
  const std::uint64_t share = std::min(task.evaluations, most_evaluations) / 32;
  const Found peaks = find_peaks(task, 8 * share, executor);
  Found found{.evaluations = peaks.evaluations};
  if (peaks.best.empty()) {
    return found;
  }

  const std::uint64_t jobs = 7 * share / alignment_cost;
  const auto make_worker = [&]() -> Stage::Worker {
    return [&, aligner = std::make_shared<Aligner>(task)](std::uint64_t job) {
      const std::uint64_t peak = job % peaks.best.size();
      return in_group(peak, aligner->align(peaks.best[peak], job));
    };
  };
  found.evaluations += jobs * alignment_cost;
  found.add(executor.run({"low bits", jobs, jobs * alignment_cost, make_worker}));
  if (!found.best.empty()) {
    const Annealing low{"low bits",
                        [&] { return std::make_unique<MeasuredError>(problem, task.criterion); },
                        task.seed + 1, longest_run(problem),
                        static_cast<unsigned>(working_precision(problem) - high_bits(problem) - 2)};
    found.add(anneal(low, 3 * share, found.best, executor));
  }
  return found;
}

} // namespace ulpgauge::searching
