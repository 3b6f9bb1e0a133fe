#include "ulpgauge/subjects/skeleton/chain/exact_matrix.hpp"

#include "ulpgauge/kernels/transforms/chain_base.hpp"

namespace ulpgauge::chain {

ExactMatrix ExactMatrix::times(const Mat4<Interval>& local) const {
  ExactMatrix product(centre_);
  for (std::size_t r = 0; r < 3; ++r) {
    const Vec4<Interval>& row = centre_[r];
    for (std::size_t c = 0; c < 4; ++c) {
      Interval entry = row[0] * local[0][c] + row[1] * local[1][c] + row[2] * local[2][c];
      if (c == 3) {
        entry = entry + row[3];
      }
      product.centre_[r][c] = Interval(entry.lower());
      Magnitude& radius = c == 3 ? product.translation_radius_ : product.linear_radius_;
      radius = radius + Magnitude::above(entry.width());
    }
  }
  product.translation_radius_ = product.translation_radius_ + translation_radius_;
  if (!linear_radius_.is_zero()) {
    const PrecisionScope radii(64);
    const Magnitude gain = Magnitude::above(stretch(local).upper());
    const Magnitude offset =
        Magnitude::above(norm(Vec3<Interval>{local[0][3], local[1][3], local[2][3]}).upper());
    product.linear_radius_ = product.linear_radius_ + linear_radius_ * gain;
    product.translation_radius_ = product.translation_radius_ + linear_radius_ * offset;
  }
  return product;
}

Interval ExactMatrix::at(std::size_t row, std::size_t column) const {
  if (row == 3) {
    return centre_[row][column];
  }
  return centre_[row][column] +
         (column == 3 ? translation_radius_ : linear_radius_).plus_or_minus();
}

} // namespace ulpgauge::chain
