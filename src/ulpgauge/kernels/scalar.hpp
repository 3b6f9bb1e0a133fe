// What a kernel may ask of its scalar, supplied here for the built-in floating-point types.
//
// A scalar is constructible from int and double and has + - * /, the comparisons and the
// functions below. A comparison need not give a bool: pass it to `select`, never to `if`, and the
// same text then runs on intervals and on the tracer.
//
// The error contracts in kernels/ assume rounding to nearest, gradual underflow and no fused
// multiply-add. Compile with -ffp-contract=off, and under g++ with -fno-tree-vectorize too.
#pragma once

#include <cmath>
#include <concepts>
#include <limits>

namespace ulpgauge {

using std::abs;
using std::acos;
using std::asin;
using std::atan2;
using std::cos;
using std::fma;
using std::sin;
using std::sqrt;

/// Both arms are evaluated, and a fault in the one not taken is ignored.
template <std::floating_point T> constexpr T select(bool condition, T if_true, T if_false) {
  return condition ? if_true : if_false;
}

/// For code that must branch, as a check of arguments does. Intervals give false where the
/// condition is undecided, and the tracer cannot be asked.
template <class Condition> constexpr bool certainly(const Condition& condition) {
  return static_cast<bool>(condition);
}

/// Gives `a` on a tie, or where either is NaN.
template <std::floating_point T> constexpr T min(T a, T b) { return b < a ? b : a; }

/// Gives `a` on a tie, or where either is NaN.
template <std::floating_point T> constexpr T max(T a, T b) { return a < b ? b : a; }

template <std::floating_point T> bool is_finite(T x) { return std::isfinite(x); }

/// The constants of T's format. Other scalars supply them as static members.
template <class T> struct Constants {
  static T eps() { return T::eps(); }
  static T tiny() { return T::tiny(); }
  static T pi() { return T::pi(); }
};

template <std::floating_point T> struct Constants<T> {
  /// 2^(1-p) for a significand of p bits.
  static constexpr T eps() { return std::numeric_limits<T>::epsilon(); }
  /// The smallest normal number.
  static constexpr T tiny() { return std::numeric_limits<T>::min(); }
  static constexpr T pi() { return static_cast<T>(3.14159265358979323846264338327950288L); }
};

} // namespace ulpgauge
