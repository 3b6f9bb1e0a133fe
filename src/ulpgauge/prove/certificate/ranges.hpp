// The arithmetic of Coq's checker (proofs/certificate/Doubles.v and Intervals.v), bit for bit.
//
// It only predicts what Coq will find, so a fault here can lose a certificate, and never prove a
// false one. DoubleInterval would not do: it finds more exact results than the checker can.
#pragma once

#include "ulpgauge/number/double_interval.hpp"
#include "ulpgauge/number/rational.hpp"

namespace ulpgauge::certificate {

/// Finite, or else the whole line, whose ends are NaN and fail every comparison.
struct Range {
  double lo = std::numeric_limits<double>::quiet_NaN();
  double hi = lo;

  [[nodiscard]] bool is_whole() const { return std::isnan(lo); }
  [[nodiscard]] bool is_zero() const { return lo == 0 && hi == 0; }
};

constexpr Range zero{0};
constexpr Range one{1};
constexpr Range half{0.5};
constexpr Range plus_minus_one{-1, 1};

inline Range from_ends(double lo, double hi) {
  return std::isfinite(lo) && std::isfinite(hi) ? Range{lo, hi} : Range();
}
inline Range point(double x) { return from_ends(x, x); }
Range enclosure_of(const Rational& x);

inline Range operator-(Range a) { return {-a.hi, -a.lo}; }
Range operator+(Range a, Range b);
inline Range operator-(Range a, Range b) { return a + -b; }
Range operator*(Range a, Range b);
Range operator/(Range a, Range b);
Range size(Range a);
inline Range symmetric(Range a) { return {-size(a).hi, size(a).hi}; }
Range square(Range a);
Range square_root(Range a);
Range hull(Range a, Range b);
Range meet(Range a, Range b);
Range minimum(Range a, Range b);
inline Range maximum(Range a, Range b) { return -minimum(-a, -b); }

/// Of every number of `a` and every number of `b`.
inline bool operator<=(Range a, Range b) { return a.hi <= b.lo; }
inline bool operator<(Range a, Range b) { return a.hi < b.lo; }
inline bool is_nonzero(Range a) { return zero < a || a < zero; }

/// As frexp gives it.
double mantissa(double x);
/// Whether `a` is one number, whose size is a power of two.
bool is_binary(Range a);
/// The least power of two that is at least half of each number of `a`.
Range binade(Range a);
/// Whether `a` is one number, and adding the upper end of `grid` loses none of its bits.
bool on_grid(Range a, Range grid);

/// Where the checker cuts a range.
double cut_point(Range a);

} // namespace ulpgauge::certificate
