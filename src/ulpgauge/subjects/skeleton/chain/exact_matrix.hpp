#pragma once

#include <algorithm>
#include <cstddef>

#include "ulpgauge/kernels/linear.hpp"
#include "ulpgauge/number/interval.hpp"
#include "ulpgauge/number/rounded.hpp"

namespace ulpgauge::chain {

template <class T> bool all_finite(const Mat4<T>& m) {
  return std::all_of(m.begin(), m.end(), [](const Vec4<T>& row) {
    return is_finite(row[0]) && is_finite(row[1]) && is_finite(row[2]) && is_finite(row[3]);
  });
}

inline Interval enclosure_of(double x) { return Interval(Real(x)); }
template <bool IsWide> Interval enclosure_of(const BasicSoftFloat<IsWide>& x) {
  return Interval(x.value());
}

template <class T> Mat4<Interval> enclosure_of(const Mat4<T>& m) {
  const auto row = [](const Vec4<T>& v) {
    return Vec4<Interval>{enclosure_of(v[0]), enclosure_of(v[1]), enclosure_of(v[2]),
                          enclosure_of(v[3])};
  };
  return {row(m[0]), row(m[1]), row(m[2]), row(m[3])};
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
  Interval linear_radius_;
  Interval translation_radius_;
};

} // namespace ulpgauge::chain
