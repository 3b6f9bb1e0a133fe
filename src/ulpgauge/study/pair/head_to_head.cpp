#include "ulpgauge/study/pair/head_to_head.hpp"

#include <algorithm>
#include <cmath>
#include <memory>

#include "ulpgauge/measure/block_ranker.hpp"
#include "ulpgauge/measure/sampler.hpp"
#include "ulpgauge/sample/draw.hpp"
#include "ulpgauge/support/map_vector.hpp"

namespace ulpgauge::pair {
namespace {

constexpr std::uint64_t most_samples = 1U << 16U;
constexpr std::uint64_t most_stored_inputs = 1U << 22U;
constexpr std::uint64_t samples_per_job = 4 * block_lanes;
constexpr Rank negligible = cell_of(0x1p-20);
constexpr std::size_t region_count = 8;
/// Chance gives a chi-square of seven degrees of freedom this value about once in 10^8 tries.
constexpr double least_chi_square = 50;

struct Sample {
  std::vector<double> inputs;
  std::array<Rank, 2> ranks{};
  bool counts = false;

  /// The logarithm of the ratio of the errors, nearly.
  [[nodiscard]] double lead() const { return static_cast<double>(ranks[0]) - ranks[1]; }
};

/// For one thread.
class Ranker {
public:
  explicit Ranker(const Sides& sides)
      : trial_(&sides.front()), sampler_(trial_->problem),
        points_(trial_->problem.domain.coordinates.size(), Format::binary64()),
        rankers_{ranker_of(sides[0].problem), ranker_of(sides[1].problem)} {}

  /// At most a block of samples, numbered from `first`.
  void rank(std::uint64_t first, std::span<Sample> samples) {
    points_.resize(samples.size());
    draw(trial_->problem.domain.coordinates, trial_->seed, first, points_);
    const Block& inputs = sampler_.inputs(points_);
    LaneMask left_out = 0;
    for (std::size_t k = 0; k < rankers_.size(); ++k) {
      RankQuery query{RankQuery::Ask::each_above_floor};
      query.floor.fill(negligible);
      rankers_.at(k).read(inputs, {&query, 1});
      left_out |= query.excluded | query.unresolved;
      for (std::size_t lane = 0; lane < samples.size(); ++lane) {
        samples[lane].ranks.at(k) = std::max(query.rank.at(lane), negligible);
      }
    }
    for (std::size_t lane = 0; lane < samples.size(); ++lane) {
      inputs.get(lane, row_);
      samples[lane].inputs = map_vector(row_, [](const Real& x) { return x.to_double(); });
      samples[lane].counts = (left_out >> lane & 1U) == 0;
    }
  }

private:
  static BlockRanker ranker_of(const Problem& problem) {
    return {problem.kernel, problem.format, problem.criteria, problem.filter};
  }

  const Trial* trial_;
  Sampler sampler_;
  Block points_;
  std::array<BlockRanker, 2> rankers_;
  std::vector<Real> row_;
};

/// Each job fills its own part of the samples, so the executor must run in this process.
std::vector<Sample> ranked_samples(const Sides& sides, Executor& executor) {
  const std::uint64_t columns = columns_of(sides[0].problem.kernel.inputs).size();
  const std::uint64_t count = std::min(
      {sides[0].samples, most_samples, most_stored_inputs / std::max<std::uint64_t>(columns, 1)});
  std::vector<Sample> samples(count);
  const auto make_worker = [&]() -> Stage::Worker {
    return [&, ranker = std::make_shared<Ranker>(sides)](std::uint64_t job) {
      const std::uint64_t end = std::min(count, (job + 1) * samples_per_job);
      for (std::uint64_t first = job * samples_per_job; first < end; first += block_lanes) {
        ranker->rank(first, std::span(samples).subspan(
                                first, std::min<std::uint64_t>(end - first, block_lanes)));
      }
      return Tally();
    };
  };
  executor.run(
      {"side by side", (count + samples_per_job - 1) / samples_per_job, count, make_worker});
  std::erase_if(samples, [](const Sample& sample) { return !sample.counts; });
  return samples;
}

/// Of the columns from `first` on: the value of one, or else their norm.
struct Quantity {
  std::string name;
  std::size_t first = 0;
  std::size_t size = 1;
  bool is_norm = false;

  [[nodiscard]] double at(const Sample& sample) const {
    const auto entries = std::span(sample.inputs).subspan(first, size);
    double largest = 0;
    for (const double x : entries) {
      largest = std::max(largest, std::abs(x));
    }
    double squares = 0;
    for (const double x : entries) {
      squares += largest == 0 || std::isinf(largest) ? 1 : (x / largest) * (x / largest);
    }
    return is_norm ? largest * std::sqrt(squares) : entries.front();
  }
};

/// The plainer come first, and win a tie.
std::vector<Quantity> quantities_of(const Kernel& kernel) {
  std::vector<Quantity> quantities;
  std::size_t place = 0;
  for (const Group& group : kernel.inputs) {
    const std::size_t first = place;
    for (const std::string& column : group.columns) {
      quantities.push_back({column, place});
      quantities.push_back({"abs(" + column + ')', place++, 1, true});
    }
    if (group.columns.size() > 1) {
      quantities.push_back({"norm(" + group.name + ')', first, group.columns.size(), true});
    }
  }
  return quantities;
}

/// A sample with the value of a quantity there.
using Placed = std::pair<double, const Sample*>;
using Cell = std::span<const Placed>;

std::vector<Placed> sorted_by(const Quantity& quantity, const std::vector<Sample>& samples) {
  auto placed = map_vector(
      samples, [&](const Sample& sample) { return Placed(quantity.at(sample), &sample); });
  std::ranges::sort(placed);
  return placed;
}

/// Equal values stay together.
std::vector<Cell> cells_of(Cell rest) {
  std::vector<Cell> cells;
  const std::size_t least = (rest.size() + region_count - 1) / region_count;
  while (!rest.empty()) {
    std::size_t size = std::min(least, rest.size());
    while (size < rest.size() && rest[size].first == rest[size - 1].first) {
      ++size;
    }
    cells.push_back(rest.first(size));
    rest = rest.subspan(size);
  }
  return cells;
}

double mean_lead(Cell cell) {
  double sum = 0;
  for (const Placed& placed : cell) {
    sum += placed.second->lead();
  }
  return sum / static_cast<double>(cell.size());
}

/// The spread of the lead between the cells, over what chance would give.
double chi_square(Cell all) {
  const double mean = mean_lead(all);
  const auto square_of = [&](double lead) { return (lead - mean) * (lead - mean); };
  double total = 0;
  for (const Placed& placed : all) {
    total += square_of(placed.second->lead());
  }
  double between = 0;
  for (const Cell cell : cells_of(all)) {
    between += static_cast<double>(cell.size()) * square_of(mean_lead(cell));
  }
  return total > 0 ? static_cast<double>(all.size()) * between / total : 0;
}

void count(const Sample& sample, Score& score) {
  ++score.samples;
  score.wins[0] += sample.lead() < 0 ? 1U : 0U;
  score.wins[1] += sample.lead() > 0 ? 1U : 0U;
}

Region region_of(Cell cell) {
  const auto error_of = [](Rank rank) { return rank == negligible ? 0 : start_of_cell(rank); };
  Region region{{cell.front().first, cell.back().first}};
  for (const Placed& placed : cell) {
    count(*placed.second, region.score);
  }
  for (std::size_t k = 0; k < 2; ++k) {
    auto ranks = map_vector(cell, [&](const Placed& placed) { return placed.second->ranks.at(k); });
    std::ranges::sort(ranks);
    region.median.at(k) = error_of(ranks[ranks.size() / 2]);
    region.worst.at(k) = error_of(ranks.back());
  }
  return region;
}

} // namespace

HeadToHead head_to_head(const Sides& sides, Executor& executor) {
  const std::vector<Sample> samples = ranked_samples(sides, executor);
  HeadToHead result;
  if (samples.empty()) {
    return result;
  }
  for (const Sample& sample : samples) {
    count(sample, result.score);
  }
  double best = least_chi_square;
  for (const Quantity& quantity : quantities_of(sides[0].problem.kernel)) {
    const std::vector<Placed> placed = sorted_by(quantity, samples);
    if (const double strength = chi_square(placed); strength > best) {
      best = strength;
      result.quantity = quantity.name;
      result.regions = map_vector(cells_of(placed), region_of);
    }
  }
  return result;
}

} // namespace ulpgauge::pair
