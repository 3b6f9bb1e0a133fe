#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <utility>

#include "ulpgauge/measure/search.hpp"
#include "ulpgauge/measure/search/objective.hpp"

namespace ulpgauge {
namespace {

using namespace searching;

/// How many leading bits to keep, simplest first. The first two stand for the numbers 0 and 1.
constexpr std::array<int, 16> lengths{-1, 0, 1, 2, 3, 4, 6, 8, 11, 14, 17, 20, 26, 32, 39, 46};
/// A coordinate that is simplified can free one that was tried before it.
constexpr int most_passes = 3;

int complexity(double x) {
  if (x == 0 || x == 1) {
    return x == 0 ? 0 : 1;
  }
  return 2 + std::popcount(std::bit_cast<std::uint64_t>(x) << 12U);
}

/// `x` itself, unless the result is a simpler value of the coordinate.
double shortened(const Coordinate& coordinate, double x, int length) {
  double simple = length + 1;
  if (length > 0) {
    int exponent = 0;
    const double significand = std::frexp(x, &exponent);
    simple = std::ldexp(std::round(std::ldexp(significand, length)), exponent - length);
  }
  const bool is_valid = !is_discrete(coordinate) && confine(coordinate, simple) == simple;
  return is_valid && complexity(simple) < complexity(x) ? simple : x;
}

/// Tries every length on the coordinates from `first` to `end` together, and keeps the shortest
/// that will do. Says whether there was one.
bool shorten_run(Objective& objective, std::span<const Coordinate> coordinates, std::size_t first,
                 std::size_t end, Candidate& witness) {
  std::size_t lanes = 0;
  for (const int length : lengths) {
    objective.put(lanes, witness.point);
    bool differs = false;
    for (std::size_t c = first; c < end; ++c) {
      const double simple = shortened(coordinates[c], witness.point[c], length);
      objective.points.column(c)[lanes] = simple;
      differs = differs || simple != witness.point[c];
    }
    lanes += differs ? 1 : 0;
  }
  if (lanes == 0) {
    return false;
  }
  objective.points.resize(lanes);
  objective.query.floor.fill(witness.rank);
  objective.evaluate();
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    if (objective.reaches_floor(lane)) {
      witness.rank = objective.query.rank[lane];
      objective.get(lane, witness.point);
      return true;
    }
  }
  return false;
}

} // namespace

Candidate simplify(const Problem& problem, std::size_t criterion, Candidate witness,
                   std::uint64_t evaluations) {
  const std::vector<Coordinate>& coordinates = problem.domain.coordinates;
  const std::uint64_t runs = evaluations / lengths.size();
  if (runs == 0) {
    return witness;
  }
  MeasuredError objective(problem, criterion);
  for (std::size_t lane = 0; lane < block_lanes; ++lane) {
    objective.put(lane, witness.point);
  }
  // One coordinate at a time, if the budget allows.
  const std::size_t run = (coordinates.size() + runs - 1) / runs;
  const std::uint64_t passes = std::clamp<std::uint64_t>(runs / coordinates.size(), 1, most_passes);
  bool has_changed = true;
  for (std::uint64_t pass = 0; pass < passes && std::exchange(has_changed, false); ++pass) {
    for (std::size_t first = 0; first < coordinates.size(); first += run) {
      const std::size_t end = std::min(first + run, coordinates.size());
      has_changed = shorten_run(objective, coordinates, first, end, witness) || has_changed;
    }
  }
  return witness;
}

} // namespace ulpgauge
