// animsmith's tolerance bases: the magnitudes that a transform's rounding error is counted
// against. They are computed with their own rounding, and are finite for finite operands.
#pragma once

#include <cstddef>

#include "ulpgauge/kernels/transforms/mat4.hpp"

namespace ulpgauge {

/// The largest entry of a * b for non-negative operands: in T or, if that overflows, in Wide<T>.
/// Underflow has no fallback, so the result can be zero although the exact product is not.
template <class T, class Operand>
Wide<T> largest_product_entry(const Mat4<T>& a, const Operand& b) {
  const T narrow = largest_entry(multiply(a, b));
  return select(is_finite(narrow), widen(narrow), largest_entry(multiply(widen(a), widen(b))));
}

/// The base of a * b: the largest entry of |a| |b|.
template <class T> Wide<T> product_operand(const Mat4<T>& a, const Mat4<T>& b) {
  return largest_product_entry(absolute(a), absolute(b));
}

/// The base of a * v: the largest entry of |a| |v|. The caller passes |a|, which serves many v.
template <class T> Wide<T> column_operand(const Mat4<T>& absolute_a, const Vec4<T>& v) {
  return largest_product_entry(absolute_a, absolute(v));
}

/// The base of the translation of parent * local, for an affine `local`. Adding a small offset to
/// the parent's translation loses at most the offset itself, so that is all it is charged.
template <class T> Wide<T> translation_composition(const Mat4<T>& parent, const Mat4<T>& local) {
  using W = Wide<T>;
  const W eps = widen(Constants<T>::eps());
  const W tiny = widen(Constants<T>::tiny());
  const auto size = [](const T& x) { return widen(abs(x)); };
  const Vec3<W> offset{size(local[0][3]), size(local[1][3]), size(local[2][3])};
  const auto row_base = [&](const Vec4<T>& row) {
    const W s = dot(Vec3<W>{size(row[0]), size(row[1]), size(row[2])}, offset);
    return s + min(max(size(row[3]), tiny), s / eps);
  };
  return max(max(row_base(parent[0]), row_base(parent[1])), row_base(parent[2]));
}

/// animsmith's rule for accepting two values as equal.
template <class W>
W acceptance_tolerance(const W& first, const W& second, const W& base, const W& eps) {
  return W(1e-6) + W(1e-5) * max(abs(first), abs(second)) + W(4) * eps * base;
}

} // namespace ulpgauge
