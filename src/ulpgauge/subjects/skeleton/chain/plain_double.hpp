#pragma once

#include <cmath>

#include "ulpgauge/kernels/scalar.hpp"

namespace ulpgauge::chain {

/// A kernel scalar in binary64 that is its own Wide, and so many times quicker than `double`. Its
/// wide results are the true ones only if nothing overflows or underflows: watch RangeFlags.
class PlainDouble {
  using Self = PlainDouble;

public:
  using Wide = Self;

  PlainDouble() = default;
  PlainDouble(double value) : x_(value) {} // NOLINT(*-explicit-*)

  static Self eps() { return Constants<double>::eps(); }
  static Self tiny() { return Constants<double>::tiny(); }

  [[nodiscard]] double value() const { return x_; }

  friend Self operator+(Self a, Self b) { return a.x_ + b.x_; }
  friend Self operator-(Self a, Self b) { return a.x_ - b.x_; }
  friend Self operator*(Self a, Self b) { return a.x_ * b.x_; }
  friend Self operator/(Self a, Self b) { return a.x_ / b.x_; }
  friend Self operator-(Self a) { return -a.x_; }
  friend Self abs(Self a) { return std::abs(a.x_); }
  friend Self sqrt(Self a) { return std::sqrt(a.x_); }
  friend Self min(Self a, Self b) { return b < a ? b : a; }
  friend Self max(Self a, Self b) { return a < b ? b : a; }
  friend Self select(bool condition, Self if_true, Self if_false) {
    return condition ? if_true : if_false;
  }
  friend bool is_finite(Self a) { return std::isfinite(a.x_); }
  friend bool operator<(Self a, Self b) { return a.x_ < b.x_; }

private:
  double x_ = 0;
};

} // namespace ulpgauge::chain
