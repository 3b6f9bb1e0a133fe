// What every part of a search needs: to keep a coordinate in its range, and to rank points.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>
#include <vector>

#include "ulpgauge/measure/meter.hpp"
#include "ulpgauge/measure/sampler.hpp"

namespace ulpgauge::searching {

constexpr bool is_discrete(const Coordinate& coordinate) {
  return coordinate.law == Law::integer || coordinate.law == Law::cycle;
}

/// The value of `coordinate` nearest to `x`, which may be infinite.
inline double confine(const Coordinate& coordinate, double x) {
  const auto [lo, hi] = coordinate.range;
  if (is_discrete(coordinate)) {
    return std::clamp(std::floor(x + 0.5), std::ceil(lo), std::floor(hi));
  }
  x = coordinate.law == Law::signed_binades ? std::copysign(std::clamp(std::abs(x), lo, hi), x)
                                            : std::clamp(x, lo, hi);
  return coordinate.binary32 ? static_cast<float>(x) : x;
}

/// Ranks blocks of points under one criterion, for one thread. The problem must outlive it.
class Gauge {
public:
  Gauge(const Problem& problem, std::size_t criterion)
      : points(problem.domain.coordinates.size(), Format::binary64()), sampler_(problem),
        meter_(problem.kernel, problem.format, std::span(problem.criteria).subspan(criterion, 1),
               problem.screen) {
    reading.ask = Reading::Ask::each_above_floor;
  }

  /// Only a rank that reaches its lane's floor may be used: the others depend on the tier.
  void read() { meter_.read(sampler_.inputs(points), std::span(&reading, 1)); }
  [[nodiscard]] bool reaches_floor(std::size_t lane) const {
    return reading.rank[lane] >= reading.floor[lane];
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
  Reading reading;

private:
  Sampler sampler_;
  Meter meter_;
};

} // namespace ulpgauge::searching
