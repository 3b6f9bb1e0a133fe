// A sum of products as other compilers, flags and processors evaluate it.
//
// In any order, fused or not, no term passes through more than N roundings. So the bound on `dot`
// in linear.hpp covers them all, and two builds differ by at most twice that bound.
#pragma once

#include <cstddef>

#include "ulpgauge/kernels/linear.hpp"

namespace ulpgauge {

/// Left to right, with each product after the first fused into its sum: -ffp-contract=fast.
template <class T, std::size_t N> T dot_fma(const Vec<T, N>& a, const Vec<T, N>& b) {
  T sum = a[0] * b[0];
  for (std::size_t k = 1; k < N; ++k) {
    sum = fma(a[k], b[k], sum);
  }
  return sum;
}

/// As a horizontal SIMD addition does it.
template <class T> constexpr T dot_pairwise(const Vec4<T>& a, const Vec4<T>& b) {
  return (a[0] * b[0] + a[1] * b[1]) + (a[2] * b[2] + a[3] * b[3]);
}

/// Right to left.
template <class T, std::size_t N> constexpr T dot_reversed(const Vec<T, N>& a, const Vec<T, N>& b) {
  T sum = a[N - 1] * b[N - 1];
  for (std::size_t k = N - 1; k-- > 0;) {
    sum = sum + a[k] * b[k];
  }
  return sum;
}

} // namespace ulpgauge
