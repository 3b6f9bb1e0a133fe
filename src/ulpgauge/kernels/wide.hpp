// Wide<T>: the scalar in which the bases of T's kernels are returned. It has at least binary64's
// precision, and a range in which a sum of products of T's values cannot overflow or underflow.
#pragma once

#include <algorithm>
#include <cmath>

#include "ulpgauge/kernels/scalar.hpp"

namespace ulpgauge {

/// binary64's precision with an unbounded exponent: fraction * 2^exponent, correctly rounded.
/// It stands in for `long double`, whose precision and range differ between platforms.
class ScaledDouble {
public:
  ScaledDouble() = default;
  explicit ScaledDouble(double value, int exponent = 0) : fraction_(value) {
    if (value != 0 && std::isfinite(value)) {
      fraction_ = std::frexp(value, &exponent_);
      exponent_ += exponent;
    }
  }

  /// In [1/2, 1) by magnitude, unless the value is zero or not finite.
  [[nodiscard]] double fraction() const { return fraction_; }
  [[nodiscard]] int exponent() const { return exponent_; }
  /// Rounds to nearest; infinite past binary64's range.
  explicit operator double() const { return std::ldexp(fraction_, exponent_); }

  friend ScaledDouble operator-(ScaledDouble a) { return ScaledDouble(-a.fraction_, a.exponent_); }
  friend ScaledDouble operator+(ScaledDouble a, ScaledDouble b) {
    if (a.fraction_ == 0 || b.fraction_ == 0) {
      return ScaledDouble(a.fraction_ + b.fraction_, a.exponent_ + b.exponent_);
    }
    // A term that underflows in this shift is far below half an ulp of the other.
    const int top = std::max(a.exponent_, b.exponent_);
    return ScaledDouble(std::ldexp(a.fraction_, a.exponent_ - top) +
                            std::ldexp(b.fraction_, b.exponent_ - top),
                        top);
  }
  friend ScaledDouble operator-(ScaledDouble a, ScaledDouble b) { return a + -b; }
  friend ScaledDouble operator*(ScaledDouble a, ScaledDouble b) {
    return ScaledDouble(a.fraction_ * b.fraction_, a.exponent_ + b.exponent_);
  }
  friend ScaledDouble operator/(ScaledDouble a, ScaledDouble b) {
    return ScaledDouble(a.fraction_ / b.fraction_, a.exponent_ - b.exponent_);
  }
  friend ScaledDouble sqrt(ScaledDouble a) {
    const int odd = a.exponent_ % 2;
    return ScaledDouble(std::sqrt(std::ldexp(a.fraction_, odd)), (a.exponent_ - odd) / 2);
  }
  friend bool operator<(ScaledDouble a, ScaledDouble b) { return (a - b).fraction_ < 0; }
  friend ScaledDouble abs(ScaledDouble a) {
    return ScaledDouble(std::abs(a.fraction_), a.exponent_);
  }
  friend ScaledDouble min(ScaledDouble a, ScaledDouble b) { return b < a ? b : a; }
  friend ScaledDouble max(ScaledDouble a, ScaledDouble b) { return a < b ? b : a; }
  friend ScaledDouble select(bool condition, ScaledDouble if_true, ScaledDouble if_false) {
    return condition ? if_true : if_false;
  }

private:
  double fraction_ = 0;
  int exponent_ = 0;
};

template <class T> struct WideOf {};
template <class T>
  requires requires { typename T::Wide; }
struct WideOf<T> {
  using Type = typename T::Wide;
};
template <> struct WideOf<float> {
  using Type = double;
};
template <> struct WideOf<double> {
  using Type = ScaledDouble;
};

template <class T> using Wide = typename WideOf<T>::Type;

/// Exact.
template <class T> Wide<T> widen(const T& x) { return static_cast<Wide<T>>(x); }

} // namespace ulpgauge
