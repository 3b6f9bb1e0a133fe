// The two cures that the stable rotation kernels share: exact scaling, against overflow and
// underflow, and error-free transformations, against cancellation. u is eps / 2.
#pragma once

#include <cstddef>

#include "ulpgauge/kernels/linear.hpp"

namespace ulpgauge {

/// 2^floor(log2 |x|), and at least tiny. Dividing by it is exact, short of underflow.
template <std::floating_point T> T binade_of(T x) {
  return x == 0 || !std::isfinite(x) ? Constants<T>::tiny()
                                     : max(std::ldexp(T(1), std::ilogb(x)), Constants<T>::tiny());
}

namespace accurate {

template <class T, std::size_t N> T largest_magnitude(const Vec<T, N>& v) {
  T largest = abs(v[0]);
  for (std::size_t k = 1; k < N; ++k) {
    largest = max(largest, abs(v[k]));
  }
  return largest;
}

template <class T, std::size_t N> Vec<T, N> times(Vec<T, N> v, const T& factor) {
  for (T& entry : v) {
    entry = entry * factor;
  }
  return v;
}

template <class T, std::size_t N> Vec<T, N> over(Vec<T, N> v, const T& divisor) {
  for (T& entry : v) {
    entry = entry / divisor;
  }
  return v;
}

template <class Condition, class T, std::size_t N>
Vec<T, N> select_each(const Condition& condition, Vec<T, N> if_true, const Vec<T, N>& if_false) {
  for (std::size_t k = 0; k < N; ++k) {
    if_true[k] = select(condition, if_true[k], if_false[k]);
  }
  return if_true;
}

/// The same direction, with its largest entry in [1, 2) unless it is zero. The second pass lifts a
/// subnormal vector the rest of the way.
template <class T, std::size_t N> Vec<T, N> rescaled(const Vec<T, N>& v) {
  const Vec<T, N> once = over(v, binade_of(largest_magnitude(v)));
  return over(once, binade_of(largest_magnitude(once)));
}

/// The Euclidean norm, with no overflow or underflow but that of the result.
template <class T, std::size_t N> T length(const Vec<T, N>& v) {
  const T unit = binade_of(largest_magnitude(v));
  return norm(over(v, unit)) * unit;
}

/// v / |v| at any scale; zero gives zero.
template <class T, std::size_t N> Vec<T, N> direction(const Vec<T, N>& v) {
  const Vec<T, N> scaled = rescaled(v);
  return over(scaled, max(norm(scaled), T(1)));
}

/// Stands for hi + lo.
template <class T> struct DoubleWord {
  T hi, lo;
};

/// Exact (Knuth).
template <class T> DoubleWord<T> two_sum(const T& a, const T& b) {
  const T sum = a + b;
  const T from_b = sum - a;
  return {sum, (a - (sum - from_b)) + (b - from_b)};
}

/// Exact, short of underflow.
template <class T> DoubleWord<T> two_product(const T& a, const T& b) {
  const T product = a * b;
  return {product, fma(a, b, -product)};
}

/// a b - c d within 2u of itself, however far it cancels (Kahan), and +0 if it is zero.
template <class T> T product_difference(const T& a, const T& b, const T& c, const T& d) {
  const auto [product, error] = two_product(c, d);
  return (fma(a, b, -product) - error) + T(0);
}

template <class T> Vec3<T> cross_product(const Vec3<T>& a, const Vec3<T>& b) {
  return {product_difference(a[1], b[2], a[2], b[1]), product_difference(a[2], b[0], a[0], b[2]),
          product_difference(a[0], b[1], a[1], b[0])};
}

/// a.b with its exact sign: the terms are grown into a sum whose parts do not overlap (Shewchuk).
template <class T, std::size_t N> T signed_dot(const Vec<T, N>& a, const Vec<T, N>& b) {
  Vec<T, 2 * N> parts{};
  for (std::size_t k = 0; k < 2 * N; ++k) {
    const DoubleWord<T> product = two_product(a[k / 2], b[k / 2]);
    parts[k] = k % 2 == 0 ? product.lo : product.hi;
    for (std::size_t lower = 0; lower < k; ++lower) {
      const DoubleWord<T> sum = two_sum(parts[k], parts[lower]);
      parts[k] = sum.hi;
      parts[lower] = sum.lo;
    }
  }
  T total = parts[0];
  for (std::size_t k = 1; k < 2 * N; ++k) {
    total = total + parts[k];
  }
  return total;
}

/// The norm of a rescaled vector that is not zero, within a few u^2: one Newton step on the root.
template <class T, std::size_t N> DoubleWord<T> double_word_norm(const Vec<T, N>& v) {
  DoubleWord<T> square = two_product(v[0], v[0]);
  for (std::size_t k = 1; k < N; ++k) {
    const DoubleWord<T> term = two_product(v[k], v[k]);
    const DoubleWord<T> sum = two_sum(square.hi, term.hi);
    square = {sum.hi, square.lo + (sum.lo + term.lo)};
  }
  const T root = sqrt(square.hi);
  return {root, (fma(-root, root, square.hi) + square.lo) / (T(2) * root)};
}

} // namespace accurate
} // namespace ulpgauge
