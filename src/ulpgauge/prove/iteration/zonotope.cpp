#include "ulpgauge/prove/iteration/zonotope.hpp"

namespace ulpgauge::run_proof {
namespace {

constexpr std::uint64_t boxes_per_merge = 16;
/// A component forgets how it depends on the others if that makes it so many times narrower.
constexpr double gain_to_forget = 4;

/// The product of two vectors, with each component in its own unit.
double scaled_dot(const double* a, const double* b, const Sizes& weights) {
  double sum = 0;
  for (std::size_t i = 0; i < weights.size(); ++i) {
    sum += a[i] * weights[i] * (b[i] * weights[i]);
  }
  return sum;
}

} // namespace

/// Of the generators from that entry on.
Sizes Zonotope::extent_from(std::size_t first) const {
  const std::size_t n = hull_.size();
  Sizes extent(n);
  for (std::size_t i = 0; i < n; ++i) {
    double sum = 0;
    for (std::size_t k = first + i; k < generators_.size(); k += n) {
      sum += std::abs(generators_[k]);
    }
    extent[i] = sum == 0 ? 0 : sum_above(sum, generators_.size() / n);
  }
  return extent;
}

void Zonotope::map(const Matrix& m, const Matrix& spread, Sizes added, const Sizes& bounds) {
  const std::size_t n = hull_.size();
  if (!is_zero(extent_)) {
    added =
        multiply_add(roundings_of(m, n), extent_, multiply_add(spread, hull_, std::move(added)));
    const auto count = static_cast<double>(generators_.size());
    std::ranges::for_each(added, [&](double& size) { size = add_up(size, count * radius_floor); });
  }
  std::vector<double> old(n);
  for (auto generator = generators_.begin(); generator != generators_.end();) {
    std::copy_n(generator, n, old.begin());
    for (std::size_t i = 0; i < n; ++i) {
      *generator++ = without_dust(row_times(m, i, old));
    }
  }
  for (std::uint64_t age = steps_++; age > 0 && age % boxes_per_merge == 0;
       age /= boxes_per_merge) {
    merge_newest(added);
  }

  extent_ = extent_from(0);
  generators_.resize(generators_.size() + n * n);
  for (std::size_t i = 0; i < n; ++i) {
    extent_[i] = add_up(extent_[i], added[i]);
    if (!(extent_[i] < gain_to_forget * bounds[i])) {
      for (std::size_t k = i; k < generators_.size(); k += n) {
        generators_[k] = 0;
      }
      extent_[i] = added[i] = bounds[i];
    }
    generators_[generators_.size() - n * n + i * (n + 1)] = added[i];
    hull_[i] = std::min(extent_[i], bounds[i]);
  }
}

// Gram and Schmidt's process, with the longest generator that is left as the next axis. Each
// generator is a multiple of the axis plus what is left of it, whatever the multiple is. So nothing
// rests on the axes being orthogonal: only the roundings count, and what is left at the end.
void Zonotope::merge_newest(Sizes& added) {
  const std::size_t n = hull_.size();
  const std::size_t count = boxes_per_merge * n;
  const std::size_t first = generators_.size() - count * n;
  Sizes weights = extent_from(first);
  std::ranges::for_each(weights, [](double& size) { size = size == 0 ? 0 : 1 / size; });
  std::vector<double> box(n * n);
  for (std::size_t side = 0; side < n; ++side) {
    double* const axis = &box[side * n];
    double longest = radius_floor;
    for (std::size_t k = first; k < generators_.size(); k += n) {
      if (const double square = scaled_dot(&generators_[k], &generators_[k], weights);
          square > longest) {
        longest = square;
        std::copy_n(&generators_[k], n, axis);
      }
    }
    double length = 0;
    for (std::size_t k = first; k < generators_.size(); k += n) {
      const double multiple = scaled_dot(&generators_[k], axis, weights) / longest;
      length += std::abs(multiple);
      for (std::size_t i = 0; i < n; ++i) {
        generators_[k + i] -= multiple * axis[i];
      }
    }
    const Sizes left = extent_from(first);
    for (std::size_t i = 0; i < n && length != 0; ++i) {
      axis[i] *= sum_above(length, count);
      // The products and the differences above, and this product. Two roundings cover any of them.
      const double size = sum_above(2 * std::abs(axis[i]) + left[i], 2);
      added[i] = sum_above(added[i] + Ball::around_sum(0, size, 2).radius, 2);
    }
  }
  std::ranges::transform(added, extent_from(first), added.begin(), add_up);
  generators_.resize(first);
  generators_.insert(generators_.end(), box.begin(), box.end());
}

} // namespace ulpgauge::run_proof
