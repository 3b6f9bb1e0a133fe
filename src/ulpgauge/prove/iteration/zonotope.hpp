// A set of vectors around zero, as the sum of some segments, its generators. A linear map takes it
// to another such set with no loss, where a box would have to grow to hold its own rotated image.
//
// Each step adds a box. When sixteen boxes of one age have gathered, a single one in a frame of
// their own replaces them, as in Kühn's cascade. So after k steps a box has been wrapped about
// log(k) / log(16) times. LohnerSet, which serves single orbits, is up to n sqrt(k) times too wide,
// and over a box of starts that excess would feed on itself through the step's curvature.
//
// Guaranteed: it holds what `map` says.
#pragma once

#include <cstdint>

#include "ulpgauge/prove/iteration/matrix.hpp"

namespace ulpgauge::run_proof {

class Zonotope {
public:
  /// Holds only zero.
  explicit Zonotope(std::size_t size) : extent_(size), hull_(size) {}

  /// Changes to hold A z + w, for every z held before, every A within `spread` of `m` and every w
  /// within `added`, provided that the sum is within `bounds`. `m` is finite, and the rest need not
  /// be.
  void map(const Matrix& m, const Matrix& spread, Sizes added, const Sizes& bounds);

  /// Bounds every member.
  [[nodiscard]] const Sizes& hull() const { return hull_; }
  /// The operations that `map` takes.
  [[nodiscard]] std::uint64_t cost() const {
    return generators_.size() * (hull_.size() + 4) / products_per_operation;
  }

private:
  void merge_newest(Sizes& added);
  [[nodiscard]] Sizes extent_from(std::size_t first) const;

  /// One after another, the oldest first. They come in boxes of one for each component.
  std::vector<double> generators_;
  /// At least the sum of their absolute values.
  Sizes extent_;
  Sizes hull_;
  std::uint64_t steps_ = 0;
};

} // namespace ulpgauge::run_proof
