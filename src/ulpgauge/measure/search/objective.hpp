// What every part of a search needs: to keep a coordinate in its range, and to rank points.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>
#include <vector>

#include "ulpgauge/measure/block_ranker.hpp"
#include "ulpgauge/measure/sampler.hpp"

namespace ulpgauge::searching {

constexpr bool is_discrete(const Coordinate& coordinate) {
  return coordinate.distribution == Distribution::integer ||
         coordinate.distribution == Distribution::cycle;
}

/// The value of `coordinate` nearest to `x`, which may be infinite.
inline double confine(const Coordinate& coordinate, double x) {
  const auto [lo, hi] = coordinate.range;
  if (is_discrete(coordinate)) {
    return std::clamp(std::floor(x + 0.5), std::ceil(lo), std::floor(hi));
  }
  x = coordinate.distribution == Distribution::signed_binades
          ? std::copysign(std::clamp(std::abs(x), lo, hi), x)
          : std::clamp(x, lo, hi);
  return coordinate.binary32 ? static_cast<float>(x) : x;
}

/// Ranks blocks of points under one criterion, for one thread. The problem must outlive it.
class Objective {
public:
  Objective(const Problem& problem, std::size_t criterion)
      : points(problem.domain.coordinates.size(), Format::binary64()), sampler_(problem),
        ranker_(problem.kernel, problem.format, std::span(problem.criteria).subspan(criterion, 1),
                problem.filter) {
    query.ask = RankQuery::Ask::each_above_floor;
  }

  /// Only a rank that reaches its lane's floor may be used: the others depend on the tier.
  void evaluate() { ranker_.read(sampler_.inputs(points), std::span(&query, 1)); }
  [[nodiscard]] bool reaches_floor(std::size_t lane) const {
    return query.rank[lane] >= query.floor[lane];
  }

  void put(std::size_t lane, std::span<const double> point) {
    for (std::size_t c = 0; c < point.size(); ++c) {
      points.column(c)[lane] = point[c];
    }
  }
  void get(std::size_t lane, std::vector<double>& point) const {
    point.resize(points.columns());
    for (std::size_t c = 0; c < point.size(); ++c) {
      point[c] = points.column(c)[lane];
    }
  }

  Block points;
  RankQuery query;

private:
  Sampler sampler_;
  BlockRanker ranker_;
};

} // namespace ulpgauge::searching
