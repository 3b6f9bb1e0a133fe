// Between a kernel's flat list of columns and the vectors and matrices of kernels/.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "ulpgauge/kernels/dynamics/rigid_body.hpp"

namespace ulpgauge {

/// Takes values from the front of a list of columns. Read each into a variable of its own, as C++
/// does not fix the order in which a call's arguments are evaluated.
template <class T> class ColumnReader {
public:
  explicit ColumnReader(std::span<const T> columns) : columns_(columns) {}
  explicit ColumnReader(const std::vector<T>& columns) : columns_(columns) {}

  T scalar() { return columns_[next_++]; }
  Quaternion<T> quaternion() { return {scalar(), scalar(), scalar(), scalar()}; }
  AttitudeState<T> state() { return {quaternion(), vector<3>()}; }

  template <std::size_t N> Vec<T, N> vector() {
    Vec<T, N> v{};
    for (T& entry : v) {
      entry = scalar();
    }
    return v;
  }

  template <std::size_t N> Mat<T, N> matrix() {
    Mat<T, N> m{};
    for (Vec<T, N>& row : m) {
      row = vector<N>();
    }
    return m;
  }

private:
  std::span<const T> columns_;
  std::size_t next_ = 0;
};

template <class T, std::size_t N> std::vector<T> flatten(const Vec<T, N>& v) {
  return {v.begin(), v.end()};
}

template <class T, std::size_t N> std::vector<T> flatten(const Mat<T, N>& m) {
  std::vector<T> columns;
  for (const Vec<T, N>& row : m) {
    columns.insert(columns.end(), row.begin(), row.end());
  }
  return columns;
}

template <class T> std::vector<T> flatten(const Quaternion<T>& q) { return {q.w, q.x, q.y, q.z}; }

template <class T> std::vector<T> flatten(const AttitudeState<T>& y) {
  return {y.q.w, y.q.x, y.q.y, y.q.z, y.w[0], y.w[1], y.w[2]};
}

} // namespace ulpgauge
