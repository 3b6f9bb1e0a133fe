// The rewrites and measures of 4x4 transforms, with animsmith's arithmetic. Matrices act on
// columns, and column 3 is the translation. Products are `multiply` of linear.hpp.
#pragma once

#include <cstddef>

#include "ulpgauge/kernels/linear.hpp"
#include "ulpgauge/kernels/wide.hpp"

namespace ulpgauge {

template <class T> constexpr Mat4<T> scale_translation(Mat4<T> m, const T& factor) {
  for (std::size_t r = 0; r < 3; ++r) {
    m[r][3] = m[r][3] * factor;
  }
  return m;
}

/// Scales rows 0 to 2.
template <class T> constexpr Mat4<T> scale_rows(Mat4<T> m, const T& factor) {
  for (std::size_t r = 0; r < 3; ++r) {
    for (T& entry : m[r]) {
      entry = entry * factor;
    }
  }
  return m;
}

template <class T> Vec4<T> absolute(const Vec4<T>& v) {
  return {abs(v[0]), abs(v[1]), abs(v[2]), abs(v[3])};
}

template <class T> Mat4<T> absolute(const Mat4<T>& m) {
  return {absolute(m[0]), absolute(m[1]), absolute(m[2]), absolute(m[3])};
}

template <class T> Vec4<Wide<T>> widen(const Vec4<T>& v) {
  return {widen(v[0]), widen(v[1]), widen(v[2]), widen(v[3])};
}

template <class T> Mat4<Wide<T>> widen(const Mat4<T>& m) {
  return {widen(m[0]), widen(m[1]), widen(m[2]), widen(m[3])};
}

template <class T> T largest_entry(const Vec4<T>& v) {
  return max(max(max(v[0], v[1]), v[2]), v[3]);
}

template <class T> T largest_entry(const Mat4<T>& m) {
  return largest_entry(
      Vec4<T>{largest_entry(m[0]), largest_entry(m[1]), largest_entry(m[2]), largest_entry(m[3])});
}

/// The largest absolute entry. Exact.
template <class T> Wide<T> matrix_magnitude(const Mat4<T>& m) {
  return widen(largest_entry(absolute(m)));
}

/// The largest absolute difference of entries, subtracted in the wide format.
template <class T> Wide<T> residual(const Mat4<T>& a, const Mat4<T>& b) {
  Mat4<Wide<T>> difference{};
  for (std::size_t r = 0; r < 4; ++r) {
    for (std::size_t c = 0; c < 4; ++c) {
      difference[r][c] = widen(a[r][c]) - widen(b[r][c]);
    }
  }
  return largest_entry(absolute(difference));
}

} // namespace ulpgauge
