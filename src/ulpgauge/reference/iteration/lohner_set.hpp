// A set of vectors around zero, in a frame that turns with the map and is factored anew by QR at
// every step, as in Lohner's method. A box on fixed axes would have to grow at every step just to
// hold its own rotated image.
//
// Lohner's frame holds a cube. This one holds a ball, which any orthogonal matrix maps to itself,
// so nothing is lost to wrapping and no inverse is needed.
//
// Guaranteed: it holds what `map` says. Best effort: after k steps in n dimensions, with narrow
// Jacobians, it is within about n sqrt(k) times the least such set, in whatever units.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "ulpgauge/number/scaled_ball.hpp"

namespace ulpgauge {

class LohnerSet {
public:
  /// Holds only zero.
  explicit LohnerSet(std::size_t dimension);

  /// Changes to hold J e + d, for every e held before, every J in `jacobian` (row by row) and every
  /// d in `added`, provided that the sum is in `bounds`. Entries of any of them may be
  /// ScaledBall::any(). A component that is certainly zero stays exactly so.
  void map(std::span<const ScaledBall> jacobian, std::span<const ScaledBall> added,
           std::span<const ScaledBall> bounds);

  /// Contains that component of every member. Its midpoint is zero.
  [[nodiscard]] const ScaledBall& hull(std::size_t component) const { return hull_[component]; }

private:
  using Matrix = std::vector<std::vector<double>>;

  void map_row(std::size_t i, std::span<const ScaledBall> slopes, const ScaledBall& added,
               const ScaledBall& bound);
  void factor_row(std::size_t i);
  /// At least the sum of the absolute values in a row of W - L Q.
  [[nodiscard]] double residual_of(std::size_t i) const;
  /// At least the square of Q's spectral norm.
  [[nodiscard]] double stretch() const;

  std::size_t n_;
  /// The members are F z + r, for a z no longer than `reach_` and an r in `rest_`. The frame F is
  /// lower triangular.
  std::vector<std::vector<ScaledBall>> frame_;
  double reach_ = 0;
  std::vector<ScaledBall> rest_;
  std::vector<ScaledBall> hull_;

  // These are kept between calls only so that `map` allocates nothing. Within it, component i is
  // counted in units of 2^units_[i]. The new members are W (z, y), for a y in [-1, 1]^n, and W is
  // about L Q, where Q has orthonormal rows.
  std::vector<ScaledBall> row_;
  std::vector<long> units_;
  Matrix w_;
  Matrix l_;
  Matrix q_;
};

} // namespace ulpgauge
