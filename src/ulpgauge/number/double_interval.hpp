// DoubleInterval: an interval of doubles, some hundred times quicker than Interval.
//
// Guaranteed: on finite operands, a result whose ends are finite contains the exact value at every
// point of the operands. A result with an end that is not finite says nothing.
//
// The rounding mode is never changed. Each end is rounded to nearest, and steps outward only if the
// exact residual shows that it must: [0, 1] * [0, 1] has to stay [0, 1], because one step past a
// power of two doubles the rounding error that the analyser has to allow.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

namespace ulpgauge {

constexpr double infinity = std::numeric_limits<double>::infinity();

namespace detail {

/// From here up, the residual of a product, a quotient or a root cannot underflow.
constexpr double residual_floor = 0x1p-960;

/// The double above x if `needed`, and else x. Where it is needed, x is neither -0 nor +inf.
inline double step_up_if(bool needed, double x) {
  const auto bits = std::bit_cast<std::int64_t>(x);
  return std::bit_cast<double>(bits + (bits < 0 ? -1 : 1) * static_cast<std::int64_t>(needed));
}

/// Bounds any real that rounds to x. One that rounds to -0 is not positive.
inline double above(double x) {
  return x == 0 && std::signbit(x) ? 0 : step_up_if(std::isfinite(x), x);
}

} // namespace detail

inline double add_up(double a, double b) {
  // Dekker's fast two-sum, which unlike Knuth's cannot overflow where the sum does not.
  const bool ordered = std::abs(a) >= std::abs(b);
  const double large = ordered ? a : b;
  const double small = ordered ? b : a;
  const double sum = a + b;
  return detail::step_up_if(small > sum - large, sum);
}

inline double mul_up(double a, double b) {
  const double product = a * b;
  if (std::abs(product) < detail::residual_floor) {
    return a == 0 || b == 0 ? 0 : detail::above(product);
  }
  return detail::step_up_if(std::fma(a, b, -product) > 0, product);
}

/// Requires b > 0.
inline double div_up(double a, double b) {
  const double quotient = a / b;
  if (std::min(std::abs(a), std::abs(quotient)) < detail::residual_floor) {
    return a == 0 ? 0 : detail::above(quotient);
  }
  return detail::step_up_if(std::fma(-quotient, b, a) > 0, quotient);
}

inline double add_down(double a, double b) { return -add_up(-a, -b); }
inline double mul_down(double a, double b) { return -mul_up(-a, b); }
inline double div_down(double a, double b) { return -div_up(-a, b); }

/// Both ends are included.
struct DoubleInterval {
  double lo = 0;
  double hi = 0;

  static constexpr DoubleInterval whole() { return {-infinity, infinity}; }
  friend bool operator==(const DoubleInterval&, const DoubleInterval&) = default;

  [[nodiscard]] bool is_finite() const { return std::isfinite(lo) && std::isfinite(hi); }
  [[nodiscard]] bool is_point() const { return lo == hi; }
  [[nodiscard]] bool is_zero() const { return lo == 0 && hi == 0; }
  [[nodiscard]] bool contains_zero() const { return lo <= 0 && hi >= 0; }
  /// The largest and the smallest absolute value.
  [[nodiscard]] double magnitude() const { return std::max(-lo, hi); }
  [[nodiscard]] double mignitude() const { return std::max(std::max(lo, -hi), 0.0); }
  /// Rounded up.
  [[nodiscard]] double width() const { return add_up(hi, -lo); }
};

inline DoubleInterval operator-(DoubleInterval a) { return {-a.hi, -a.lo}; }
inline DoubleInterval operator+(DoubleInterval a, DoubleInterval b) {
  return {add_down(a.lo, b.lo), add_up(a.hi, b.hi)};
}
inline DoubleInterval operator-(DoubleInterval a, DoubleInterval b) { return a + -b; }
inline DoubleInterval abs(DoubleInterval a) { return {a.mignitude(), a.magnitude()}; }
inline DoubleInterval hull(DoubleInterval a, DoubleInterval b) {
  return {std::min(a.lo, b.lo), std::max(a.hi, b.hi)};
}
inline DoubleInterval min(DoubleInterval a, DoubleInterval b) {
  return {std::min(a.lo, b.lo), std::min(a.hi, b.hi)};
}
inline DoubleInterval max(DoubleInterval a, DoubleInterval b) {
  return {std::max(a.lo, b.lo), std::max(a.hi, b.hi)};
}

inline DoubleInterval operator*(DoubleInterval a, DoubleInterval b) {
  if (b.lo < 0 && b.hi > 0) {
    if (a.lo < 0 && a.hi > 0) {
      return {std::min(mul_down(a.lo, b.hi), mul_down(a.hi, b.lo)),
              std::max(mul_up(a.lo, b.lo), mul_up(a.hi, b.hi))};
    }
    std::swap(a, b);
  }
  if (b.lo < 0) {
    a = -a;
    b = -b;
  }
  return {mul_down(a.lo, a.lo < 0 ? b.hi : b.lo), mul_up(a.hi, a.hi < 0 ? b.lo : b.hi)};
}

/// Requires that b leave out zero.
inline DoubleInterval operator/(DoubleInterval a, DoubleInterval b) {
  if (b.lo < 0) {
    a = -a;
    b = -b;
  }
  return {div_down(a.lo, a.lo < 0 ? b.lo : b.hi), div_up(a.hi, a.hi < 0 ? b.hi : b.lo)};
}

inline DoubleInterval square(DoubleInterval a) {
  const DoubleInterval size = abs(a);
  return {mul_down(size.lo, size.lo), mul_up(size.hi, size.hi)};
}

/// Requires a.lo >= 0.
inline DoubleInterval sqrt(DoubleInterval a) {
  const auto may_miss = [](double x, double root, double side) {
    return x != 0 && (x < detail::residual_floor || side * std::fma(-root, root, x) > 0);
  };
  const double lo = std::sqrt(a.lo);
  const double hi = std::sqrt(a.hi);
  return {-detail::step_up_if(may_miss(a.lo, lo, -1), -lo),
          detail::step_up_if(may_miss(a.hi, hi, 1), hi)};
}

} // namespace ulpgauge
