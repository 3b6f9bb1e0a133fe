#include "ulpgauge/measure/search/lattice.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace ulpgauge::searching {
namespace {

using Vector = Lattice::Vector;

/// Lovasz's constant.
constexpr double least_gain = 0.9;
/// Times the square of the dimension.
constexpr std::size_t most_steps = 64;
/// How far from a half a coefficient may be, and still go to the farther whole number.
constexpr double dither = 0.2;

/// For a size below 2^51; anything larger stays about what it is.
double nearest_whole(double x) { return (x + 0x1.8p52) - 0x1.8p52; }

/// On the first `count` entries.
void add_multiple(Vector& to, double factor, const Vector& other, std::size_t count) {
  double* const sum = to.data();
  const double* const term = other.data();
#pragma GCC unroll 4
  for (std::size_t k = 0; k < count; ++k) {
    sum[k] += factor * term[k];
  }
}

} // namespace

Lattice::Lattice(std::vector<Vector> basis)
    : basis_(std::move(basis)), turned_(basis_), target_(basis_.size()) {
  reduce();
}

void Lattice::reduce() {
  const std::size_t size = basis_.size();
  std::size_t k = 1;
  for (std::size_t step = 0; k < size && step < most_steps * size * size; ++step) {
    shorten(k);
    const double before = turned_[k - 1][k - 1];
    const double along = turned_[k][k - 1];
    const double across = turned_[k][k];
    if (along * along + across * across < least_gain * before * before) {
      exchange(k);
      k = std::max<std::size_t>(k - 1, 1);
    } else {
      ++k;
    }
  }
}

/// Takes whole multiples of the earlier vectors off vector k.
void Lattice::shorten(std::size_t k) {
  for (std::size_t j = k; j-- > 0;) {
    if (2 * std::abs(turned_[k][j]) > std::abs(turned_[j][j])) {
      const double times = -nearest_whole(turned_[k][j] / turned_[j][j]);
      add_multiple(turned_[k], times, turned_[j], j + 1);
      add_multiple(basis_[k], times, basis_[j], basis_.size());
    }
  }
}

/// Swaps vector k with the one before it. A Givens rotation makes the basis triangular again.
void Lattice::exchange(std::size_t k) {
  std::swap(basis_[k - 1], basis_[k]);
  std::swap(turned_[k - 1], turned_[k]);
  const double along = turned_[k - 1][k - 1];
  const double across = turned_[k - 1][k];
  const double length = std::sqrt(along * along + across * across);
  const double cosine = along / length;
  const double sine = across / length;
  for (std::size_t j = k - 1; j < turned_.size(); ++j) {
    const double first = turned_[j][k - 1];
    const double second = turned_[j][k];
    turned_[j][k - 1] = cosine * first + sine * second;
    turned_[j][k] = cosine * second - sine * first;
  }
  turned_[k - 1][k] = 0;
}

/// Turning keeps the target's product with each vector of the basis.
void Lattice::set_target(const Vector& target) {
  for (std::size_t k = 0; k < basis_.size(); ++k) {
    double product = 0;
    for (std::size_t j = 0; j < basis_.size(); ++j) {
      product += basis_[k][j] * target[j] - (j < k ? turned_[k][j] * target_[j] : 0);
    }
    target_[k] = product / turned_[k][k];
  }
}

const Vector& Lattice::draw(SplitMix64& random) {
  left_ = target_;
  point_.assign(basis_.size(), 0);
  for (std::size_t k = basis_.size(); k-- > 0;) {
    const double times =
        nearest_whole(left_[k] / turned_[k][k] + dither * (2 * random.fraction() - 1));
    if (times != 0) {
      add_multiple(left_, -times, turned_[k], k);
      add_multiple(point_, times, basis_[k], basis_.size());
    }
  }
  return point_;
}

} // namespace ulpgauge::searching
