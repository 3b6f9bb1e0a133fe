// Boost's stock transcendental policies miss the true value and have no atan2, so these take their
// endpoints from MPFR.
#include <algorithm>

#include "ulpgauge/number/interval.hpp"

namespace ulpgauge {
namespace {

/// Encloses an MPFR function at one point with a single call: its ternary value says which
/// neighbour lies on the other side of the truth.
template <class Function, class... Points> Interval at(Function function, const Points&... points) {
  Real lower = Real::with_precision(PrecisionScope::current());
  const int ternary = function(lower.get(), points.get()..., MPFR_RNDD);
  Real upper = lower;
  if (ternary != 0) {
    mpfr_nextabove(upper.get());
  }
  return {lower, upper};
}

Interval with_existence(const Interval& value, Existence existence) {
  return {value.bounds(), existence};
}

/// Whether `angles` may contain (quarter_turns + 4 k) pi / 2 for a whole k.
bool may_reach(const Interval& angles, int quarter_turns) {
  const Real size = angles.magnitude();
  const long whole_bits = size.is_zero() ? 0 : std::max(size.binade(), 0L);
  const PrecisionScope finer(PrecisionScope::current() + static_cast<int>(whole_bits) + 64);
  const Interval turns = angles / (2 * Interval::pi()) - quarter_turns / 4.0;
  Real first = turns.lower();
  mpfr_ceil(first.get(), first.get());
  return first <= turns.upper();
}

/// sin or cos, whose maximum is `peak` quarter turns from zero.
template <class Function> Interval wave(Function function, int peak, const Interval& a) {
  constexpr long largest_reduced_binade = 1L << 16;
  if (a.existence() == Existence::none) {
    return a;
  }
  if (!(a.magnitude() < Real::power_of_two(largest_reduced_binade))) {
    return with_existence({-1, 1}, a.existence());
  }
  if (a.is_point()) {
    return with_existence(at(function, a.lower()), a.existence());
  }
  const Interval ends = hull(at(function, a.lower()), at(function, a.upper()));
  return with_existence({may_reach(a, peak + 2) ? Real(-1) : ends.lower(),
                         may_reach(a, peak) ? Real(1) : ends.upper()},
                        a.existence());
}

/// asin or acos: monotone on [-1, 1], with no value outside.
template <class Function> Interval inverse_wave(Function function, const Interval& a) {
  if (a.existence() == Existence::none || a.lower() > 1 || a.upper() < -1) {
    return Interval::undefined();
  }
  const Real lower = std::max(a.lower(), Real(-1));
  const Real upper = std::min(a.upper(), Real(1));
  const bool inside = lower == a.lower() && upper == a.upper();
  return with_existence(hull(at(function, lower), at(function, upper)),
                        inside ? a.existence() : Existence::uncertain);
}

/// MPFR reads the side of the branch cut from a zero's sign; real numbers have one zero.
Real unsigned_zero(const Real& x) { return x.is_zero() ? Real() : x; }

} // namespace

Interval sin(const Interval& a) { return wave(mpfr_sin, 1, a); }
Interval cos(const Interval& a) { return wave(mpfr_cos, 0, a); }
Interval asin(const Interval& a) { return inverse_wave(mpfr_asin, a); }
Interval acos(const Interval& a) { return inverse_wave(mpfr_acos, a); }

Interval atan2(const Interval& y, const Interval& x) {
  Existence existence = std::max(y.existence(), x.existence());
  if (existence == Existence::none) {
    return Interval::undefined();
  }
  if (y.contains(0) && x.contains(0)) {
    existence = Existence::uncertain;
  }
  if (x.lower() < 0 && y.lower() < 0 && y.upper() >= 0) {
    const Real pi = Interval::pi().upper();
    return with_existence({-pi, pi}, existence);
  }
  // Off the cut, a box's extreme directions are those of its corners.
  Interval angles = Interval::undefined();
  for (const Real* corner_y : {&y.lower(), &y.upper()}) {
    for (const Real* corner_x : {&x.lower(), &x.upper()}) {
      if (!corner_y->is_zero() || !corner_x->is_zero()) {
        angles = hull(angles, at(mpfr_atan2, unsigned_zero(*corner_y), unsigned_zero(*corner_x)));
      }
    }
  }
  return with_existence(angles, existence);
}

} // namespace ulpgauge
