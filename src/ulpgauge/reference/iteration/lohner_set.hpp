// Lohner's QR form of a set of vectors: a box around zero, in a frame that turns with the map. A
// box on fixed axes would have to grow at every step just to hold its own rotated image.
//
// Guaranteed: it holds what `map` says. Best effort: it grows at the rate that the product of the
// matrices does, times a power of the number of steps, whatever units the components are in.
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

  /// Contains that component of every member.
  [[nodiscard]] const ScaledBall& hull(std::size_t component) const { return hull_[component]; }

private:
  void map_row(std::size_t row, std::span<const ScaledBall> slopes, const ScaledBall& added,
               const ScaledBall& bound);
  void choose_frame();
  [[nodiscard]] bool fit_sides();

  std::size_t n_;
  /// The members are E z, for E in this matrix and z in [-1, 1]^n. A component whose row is not
  /// finite may be anything. Matrices are stored row by row.
  std::vector<ScaledBall> edges_;
  std::vector<ScaledBall> hull_;

  // The rest is kept between calls only so that they allocate nothing. Within one, component i is
  // counted in units of 2^units_[i], and the new members are images_ z + d with |d| <= slack_.
  std::vector<ScaledBall> row_;
  std::vector<long> units_;
  std::vector<double> images_;
  std::vector<double> slack_;
  /// Its columns are the new axes.
  std::vector<double> frame_;
  std::vector<double> sides_;
  std::vector<double> remainder_;
  std::vector<double> mirror_;
};

} // namespace ulpgauge
