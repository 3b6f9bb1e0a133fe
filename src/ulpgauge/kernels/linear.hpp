// Small vectors and matrices. Sums run left to right; the proofs and the vectors rely on it.
//
// In the contracts, u = eps / 2, g(n) = (1 + u)^n - 1 and eta is half the smallest subnormal.
#pragma once

#include <array>
#include <cstddef>

#include "ulpgauge/kernels/scalar.hpp"

namespace ulpgauge {

template <class T, std::size_t N> using Vec = std::array<T, N>;
/// Indexed [row][column].
template <class T, std::size_t N> using Mat = std::array<Vec<T, N>, N>;

template <class T> using Vec3 = Vec<T, 3>;
template <class T> using Vec4 = Vec<T, 4>;
template <class T> using Mat3 = Mat<T, 3>;
template <class T> using Mat4 = Mat<T, 4>;

/// If the result is finite, |result - a.b| <= g(N) * sum |a_i b_i| + N * eta * (1 + g(N - 1)).
/// No bound in ulps of the result exists, because the terms may cancel.
template <class T, std::size_t N> constexpr T dot(const Vec<T, N>& a, const Vec<T, N>& b) {
  T sum = a[0] * b[0];
  for (std::size_t k = 1; k < N; ++k) {
    sum = sum + a[k] * b[k];
  }
  return sum;
}

/// Unscaled: the squares overflow and underflow long before the norm itself would.
template <class T, std::size_t N> T norm(const Vec<T, N>& a) { return sqrt(dot(a, a)); }

template <class T> constexpr Vec3<T> cross(const Vec3<T>& a, const Vec3<T>& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

template <class T, std::size_t N> constexpr Vec<T, N> column(const Mat<T, N>& m, std::size_t c) {
  Vec<T, N> result{};
  for (std::size_t r = 0; r < N; ++r) {
    result[r] = m[r][c];
  }
  return result;
}

/// Each entry is one `dot`, and has its bound.
template <class T, std::size_t N>
constexpr Vec<T, N> multiply(const Mat<T, N>& m, const Vec<T, N>& v) {
  Vec<T, N> result{};
  for (std::size_t r = 0; r < N; ++r) {
    result[r] = dot(m[r], v);
  }
  return result;
}

/// Each entry is one `dot`, and has its bound.
template <class T, std::size_t N>
constexpr Mat<T, N> multiply(const Mat<T, N>& a, const Mat<T, N>& b) {
  Mat<T, N> result{};
  for (std::size_t c = 0; c < N; ++c) {
    const Vec<T, N> b_column = column(b, c);
    for (std::size_t r = 0; r < N; ++r) {
      result[r][c] = dot(a[r], b_column);
    }
  }
  return result;
}

/// Expanded along row 0.
template <class T> constexpr T determinant(const Mat3<T>& m) {
  return m[0][0] * (m[1][1] * m[2][2] - m[1][2] * m[2][1]) -
         m[0][1] * (m[1][0] * m[2][2] - m[1][2] * m[2][0]) +
         m[0][2] * (m[1][0] * m[2][1] - m[1][1] * m[2][0]);
}

/// Solves m x = b by Cramer's rule, which is not backward stable: the error can grow as the square
/// of the condition number. The determinants are cubic in the entries, so they leave the format's
/// range at the cube root of its limits.
template <class T> constexpr Vec3<T> solve(const Mat3<T>& m, const Vec3<T>& b) {
  const T denominator = determinant(m);
  Vec3<T> x{};
  for (std::size_t k = 0; k < 3; ++k) {
    Mat3<T> replaced = m;
    for (std::size_t r = 0; r < 3; ++r) {
      replaced[r][k] = b[r];
    }
    x[k] = determinant(replaced) / denominator;
  }
  return x;
}

} // namespace ulpgauge
