#include "ulpgauge/subjects/rigid_body/enclosure/error_set.hpp"

namespace ulpgauge::trajectory {
namespace {

constexpr double max_skew = 0x1p-20;
/// At least 1 / (1 - max_skew), and so at least the length of an axis.
constexpr double max_axis_length = 1 + 2 * max_skew;

Vec3<double> midpoints(const Vec3<Ball>& v) { return {v[0].mid, v[1].mid, v[2].mid}; }

Vec3<Ball> points(const Vec3<double>& v) { return {{{v[0]}, {v[1]}, {v[2]}}}; }

Vec3<double> direction(const Vec3<double>& v) {
  const double scale = 1 / norm(v);
  return {v[0] * scale, v[1] * scale, v[2] * scale};
}

/// The first axis lies along `first`, and the second in its plane with `second`. Nothing rests on
/// its accuracy: `skew_of` measures that.
Mat3<Ball> frame_along(const Vec3<double>& first, const Vec3<double>& second) {
  const Vec3<double> x = direction(first);
  const Vec3<double> y = direction(cross(cross(x, second), x));
  return {points(x), points(y), points(cross(x, y))};
}

/// Bounds every row sum of |A A^T - 1|.
double skew_of(const Mat3<Ball>& axes) {
  Ball sum;
  for (std::size_t r = 0; r < 3; ++r) {
    for (std::size_t c = r; c < 3; ++c) {
      sum = sum + Ball{(dot(axes[r], axes[c]) - identity_matrix[r][c]).magnitude()};
    }
  }
  return sum.magnitude();
}

} // namespace

void ErrorSet::map(const Mat3<Ball>& jacobian, const Magnitude& added) {
  const Mat3<Ball> images{multiply(jacobian, axes_[0]), multiply(jacobian, axes_[1]),
                          multiply(jacobian, axes_[2])};
  axes_ = frame_along(midpoints(images[0]), midpoints(images[1]));

  // The projections A v of a new member v. The matrix here is triangular but for rounding.
  Vec3<Magnitude> projections;
  for (std::size_t r = 0; r < 3; ++r) {
    projections[r] = added * max_axis_length;
    for (std::size_t c = 0; c < 3; ++c) {
      projections[r] = projections[r] + sides_[c] * dot(axes_[r], images[c]).magnitude();
    }
  }

  // Its coordinates z solve A A^T z = A v, so z = A v - (A A^T - 1) z.
  const double skew = skew_of(axes_);
  const Magnitude correction =
      skew <= max_skew
          ? (projections[0] + projections[1] + projections[2]) * mul_up(skew, max_axis_length)
          : infinity;
  for (std::size_t r = 0; r < 3; ++r) {
    sides_[r] = projections[r] + correction;
  }
}

Magnitude ErrorSet::radius() const { return (sides_[0] + sides_[1] + sides_[2]) * max_axis_length; }

} // namespace ulpgauge::trajectory
