// The quick reference for binary32 chains. It follows the difference between the exact matrix and
// the computed one, in binary64, so its radius is about 2^-49 of the *error* for each link.
//
// Guaranteed: the exact value lies within the radius, if that is finite. Matrices are affine.
#pragma once

#include <array>
#include <cstddef>

#include "ulpgauge/kernels/linear.hpp"
#include "ulpgauge/sample/coordinate.hpp"

namespace ulpgauge::chain {

/// exact - computed for one number. It says nothing unless both members are finite.
struct Deviation {
  double centre = 0;
  double radius = 0;

  /// Encloses |exact - computed|; [0, inf] if nothing is known.
  [[nodiscard]] DoubleInterval magnitude() const;
};

/// exact - computed for rows 0 to 2 of a matrix. A root's is zero.
struct Drift {
  std::array<Vec4<double>, 3> centre{};
  /// Bounds the 2-norm of what each row of the linear part misses. Rotations preserve that norm,
  /// whereas a box around the entries grows with every one.
  double linear_radius = 0;
  double translation_radius = 0;

  [[nodiscard]] Deviation at(std::size_t row, std::size_t column) const {
    return {centre[row][column], column == 3 ? translation_radius : linear_radius};
  }
};

/// The drift of `product`, which is `parent` * `local` as computed, from that of `parent`.
Drift extend_drift(const Drift& drift, const Mat4<float>& parent, const Mat4<float>& local,
                   const Mat4<float>& product);

/// The exact counterpart of SkinnedVertex, to about 2^-48 of its terms.
class VertexDrift {
public:
  explicit VertexDrift(const Vec3<float>& position);

  void add(const Mat4<float>& slot, const Drift& drift, float weight);
  [[nodiscard]] Deviation against(const Vec3<float>& computed, std::size_t row) const;

private:
  Vec4<double> point_;
  double reach_;
  Vec3<double> exact_{};
  Vec3<double> terms_{};
  double inherited_ = 0;
  double count_ = 0;
};

} // namespace ulpgauge::chain
