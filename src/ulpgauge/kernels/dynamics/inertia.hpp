// The inertia tensor and the checks that guard its construction.
//
// The checks run in T's own arithmetic, so rounding decides them near their edges, and they do not
// ask for the triangle inequality: an accepted tensor need not belong to a physical body.
#pragma once

#include <array>
#include <charconv>
#include <cstddef>
#include <stdexcept>
#include <string>
#include <utility>

#include "ulpgauge/kernels/linear.hpp"

namespace ulpgauge {

/// Whether two mirrored entries agree to 1e-9 of the larger, or of 1.
template <class T> auto nearly_symmetric(const T& upper, const T& lower) {
  return abs(upper - lower) <= T(1e-9) * max(max(abs(upper), abs(lower)), T(1));
}

template <class T> constexpr Mat3<T> symmetrised(const Mat3<T>& m) {
  Mat3<T> result{};
  for (std::size_t r = 0; r < 3; ++r) {
    for (std::size_t c = 0; c < 3; ++c) {
      result[r][c] = T(0.5) * (m[r][c] + m[c][r]);
    }
  }
  return result;
}

template <class T> constexpr Vec3<T> leading_minors(const Mat3<T>& m) {
  return {m[0][0], m[0][0] * m[1][1] - m[0][1] * m[1][0], determinant(m)};
}

template <class T> constexpr auto all_positive(const Vec3<T>& v) {
  return v[0] > T(0) && v[1] > T(0) && v[2] > T(0);
}

/// A tensor that has passed the checks. The factories throw std::invalid_argument, naming the
/// values at fault; over intervals they also refuse what they cannot decide.
template <class T> class InertiaTensor {
public:
  static InertiaTensor from_principal_moments(const Vec3<T>& moments) {
    if (!certainly(all_positive(moments))) {
      throw std::invalid_argument("principal moments must be above zero, but are " +
                                  describe(moments));
    }
    const T zero(0);
    return InertiaTensor(
        {{{moments[0], zero, zero}, {zero, moments[1], zero}, {zero, zero, moments[2]}}});
  }

  static InertiaTensor from_matrix(const Mat3<T>& entries) {
    for (std::size_t r = 0; r < 3; ++r) {
      for (std::size_t c = r + 1; c < 3; ++c) {
        if (!certainly(nearly_symmetric(entries[r][c], entries[c][r]))) {
          throw std::invalid_argument("the inertia tensor is not symmetric: " +
                                      describe(entries, r, c) + " but " + describe(entries, c, r));
        }
      }
    }
    Mat3<T> symmetric = symmetrised(entries);
    const Vec3<T> minors = leading_minors(symmetric);
    if (!certainly(all_positive(minors))) {
      throw std::invalid_argument(
          "the inertia tensor is not positive definite: its leading minors are " +
          describe(minors));
    }
    return InertiaTensor(std::move(symmetric));
  }

  [[nodiscard]] const Mat3<T>& matrix() const { return matrix_; }

private:
  explicit InertiaTensor(Mat3<T> matrix) : matrix_(std::move(matrix)) {}

  static std::string describe(const T& value) {
    std::array<char, 32> text{};
    return {text.data(),
            std::to_chars(text.data(), text.data() + text.size(), static_cast<double>(value)).ptr};
  }
  static std::string describe(const Vec3<T>& v) {
    return describe(v[0]) + ", " + describe(v[1]) + " and " + describe(v[2]);
  }
  static std::string describe(const Mat3<T>& m, std::size_t row, std::size_t col) {
    return "I[" + std::to_string(row) + "][" + std::to_string(col) + "] = " + describe(m[row][col]);
  }

  Mat3<T> matrix_;
};

} // namespace ulpgauge
