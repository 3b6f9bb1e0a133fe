// Small matrices of doubles, and upper bounds on their products with vectors of sizes.
#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "ulpgauge/number/ball.hpp"

namespace ulpgauge::run_proof {

/// Bounds on the sizes of a vector's components.
using Sizes = std::vector<double>;
/// Square, and row by row.
using Matrix = std::vector<double>;

/// Plain products and sums that cost as much as one operation on intervals.
constexpr std::uint64_t products_per_operation = 16;

inline bool is_finite(const std::vector<double>& v) {
  return std::ranges::all_of(v, [](double x) { return std::isfinite(x); });
}

inline bool is_zero(const Sizes& v) {
  return std::ranges::all_of(v, [](double x) { return x == 0; });
}

/// Rounded to nearest.
inline double row_times(const Matrix& a, std::size_t row, std::span<const double> v) {
  double sum = 0;
  for (std::size_t j = 0; j < v.size(); ++j) {
    sum += a[row * v.size() + j] * v[j];
  }
  return sum;
}

/// Subnormals are slow. This moves x by less than half of `radius_floor`, which leaves the other
/// half for any underflow on the way to x.
inline double without_dust(double x) { return std::abs(x) < radius_floor / 2 ? 0 : x; }

/// At least a sum of `terms` products that are not negative. The floor covers their underflow, and
/// a NaN comes only from an overflow.
inline double sum_above(double computed, std::size_t terms) {
  const double sum = bound_above(computed + radius_floor, static_cast<double>(terms + 2));
  return sum < infinity ? sum : infinity;
}

/// At least A v + w, where nothing is negative. An empty A is zero.
inline Sizes multiply_add(const Matrix& a, const Sizes& v, Sizes w) {
  if (!a.empty() && !is_zero(v)) {
    for (std::size_t i = 0; i < w.size(); ++i) {
      w[i] = sum_above(row_times(a, i, v) + w[i], v.size() + 1);
    }
  }
  return w;
}

/// g(n) |M|, for an n by n matrix. Times |v|, that bounds the roundings in M v, underflow apart.
inline Matrix roundings_of(Matrix m, std::size_t n) {
  for (double& entry : m) {
    entry =
        add_up(Ball::around_sum(0, std::abs(entry), static_cast<double>(n)).radius, radius_floor);
  }
  return m;
}

} // namespace ulpgauge::run_proof
