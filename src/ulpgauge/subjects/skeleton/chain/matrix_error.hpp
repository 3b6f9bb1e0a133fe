// The quick reference for binary32 chains. It follows the difference between the exact matrix and
// the computed one, in binary64, so its radius is about 2^-49 of the *error* for each link.
//
// Guaranteed: the exact value lies within the radius, if that is finite. Matrices are affine.
#pragma once

#include <array>
#include <cstddef>

#include "ulpgauge/number/ball.hpp"
#include "ulpgauge/subjects/skeleton/chain/exact_matrix.hpp"

namespace ulpgauge::chain {

/// exact - computed for rows 0 to 2 of a matrix. A root's is zero. Each number here is zero or at
/// least radius_floor in size, so that its products with floats never underflow.
struct MatrixError {
  std::array<Vec4<double>, 3> centre{};
  /// Bounds the 2-norm of what each row of the linear part misses. Rotations preserve that norm,
  /// whereas a box around the entries grows with every one.
  double linear_radius = 0;
  double translation_radius = 0;

  [[nodiscard]] Ball at(std::size_t row, std::size_t column) const {
    return {centre[row][column], column == 3 ? translation_radius : linear_radius};
  }
};

/// The error of `product`, which is `parent` * `local` as computed, from that of `parent`.
MatrixError error_of_product(const MatrixError& error, const Mat4<float>& parent,
                             const Mat4<float>& local, const Mat4<float>& product);

/// From the MPFR reference, for where the recurrence above has grown too wide.
MatrixError error_against(const ExactMatrix& exact, const Mat4<float>& computed);

/// The exact counterpart of SkinnedVertex, to about 2^-48 of its terms.
class VertexError {
public:
  explicit VertexError(const Vec3<float>& position);

  void add(const Mat4<float>& slot, const MatrixError& error, float weight);
  /// exact - computed, for one coordinate.
  [[nodiscard]] Ball against(float computed, std::size_t row) const {
    // A term of `exact_` or of `inherited_` has passed through fewer roundings than this.
    const double roundings = count_ + 6;
    const double mid = exact_[row] - computed;
    const double radius = Ball::around_sum(exact_[row], sizes_[row], roundings).radius +
                          Ball::around_sum(mid, std::abs(mid), 1).radius;
    return {mid, bound_above(radius + inherited_, roundings)};
  }

private:
  Vec3<double> point_;
  double length_;
  Vec3<double> exact_{};
  Vec3<double> sizes_{};
  double inherited_ = 0;
  double count_ = 0;
};

} // namespace ulpgauge::chain
