// Lohner's QR form of a set of errors in three dimensions: a box in a frame that turns with the
// flow. A box on fixed axes would have to grow at every step just to hold its own rotated image.
#pragma once

#include "ulpgauge/number/magnitude.hpp"
#include "ulpgauge/subjects/rigid_body/enclosure/ball_vectors.hpp"

namespace ulpgauge::trajectory {

class ErrorSet {
public:
  /// Holds every vector whose norm is at most `radius`.
  explicit ErrorSet(const Magnitude& radius) : sides_{radius, radius, radius} {}

  /// Grows to hold J e + d for every e held before, J in `jacobian` and d of norm at most `added`.
  /// Where no frame can be found, the radius is no longer finite.
  void map(const Mat3<Ball>& jacobian, const Magnitude& added);

  /// Bounds the norm of every member.
  [[nodiscard]] Magnitude radius() const;

private:
  /// Exact points, row by row, that are orthonormal to within `max_skew`. The members are the sums
  /// of z[k] * axes_[k] with |z[k]| <= sides_[k].
  Mat3<Ball> axes_ = identity_matrix;
  Vec3<Magnitude> sides_;
};

} // namespace ulpgauge::trajectory
