#pragma once

#include <algorithm>
#include <cstddef>

#include "ulpgauge/kernels/linear.hpp"
#include "ulpgauge/number/magnitude.hpp"

namespace ulpgauge::chain {

template <class T> bool all_finite(const Mat4<T>& m) {
  return std::all_of(m.begin(), m.end(), [](const Vec4<T>& row) {
    return is_finite(row[0]) && is_finite(row[1]) && is_finite(row[2]) && is_finite(row[3]);
  });
}

/// The exact product of finite affine matrices, at the thread's precision.
///
/// Plain intervals lose about 0.6 bits at each rotation. This keeps a centre and bounds the 2-norm
/// of each row's error, which a rotation preserves: 4,096 rigid links lose about 25 bits in all.
/// A product that the precision can hold stays exact.
class ExactMatrix {
public:
  explicit ExactMatrix(Mat4<Interval> root) : centre_(std::move(root)) {}

  [[nodiscard]] ExactMatrix times(const Mat4<Interval>& local) const;
  [[nodiscard]] Interval at(std::size_t row, std::size_t column) const;

private:
  Mat4<Interval> centre_;
  Magnitude linear_radius_;
  Magnitude translation_radius_;
};

} // namespace ulpgauge::chain
