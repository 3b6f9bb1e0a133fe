// Boost's stock transcendental policies miss the true value and have no atan2, so these take their
// endpoints from MPFR.
#include "ulpgauge/number/interval_functions.hpp"

#include <algorithm>
#include <optional>
#include <vector>

namespace ulpgauge {
namespace {

/// Encloses an MPFR function at one point with a single call: its ternary value says which
/// neighbour lies on the other side of the truth.
Interval at(const MpfrFunction& function, const Real& a, const Real& b = {}, const Real& c = {}) {
  Real lower = Real::with_precision(PrecisionScope::current());
  const int ternary = evaluate(function, lower, a, b, c, MPFR_RNDD);
  Real upper = lower;
  if (ternary != 0) {
    mpfr_nextabove(upper.get());
  }
  return lower.is_nan() ? Interval::unknown() : Interval(lower, upper);
}

Interval with_existence(const Interval& value, Existence existence) {
  return {value.bounds(), std::max(value.existence(), existence)};
}

/// Whether `angles` may contain (quarter_turns + 4 k) pi / 2 for a whole k.
bool may_reach(const Interval& angles, std::size_t quarter_turns) {
  const Real size = angles.magnitude();
  const long whole_bits = size.is_zero() ? 0 : std::max(size.binade(), 0L);
  const PrecisionScope finer(PrecisionScope::current() + static_cast<int>(whole_bits) + 64);
  const Interval turns = angles / (2 * Interval::pi()) - static_cast<double>(quarter_turns) / 4;
  Real first = turns.lower();
  mpfr_ceil(first.get(), first.get());
  return first <= turns.upper();
}

Interval periodic_image(const MpfrFunction& function, const Variation& variation,
                        const Interval& a) {
  if (variation.quarter_turns[0] == Variation::pole && a.magnitude().is_zero()) {
    return Interval::undefined(); // Zero is the only multiple of pi / 2 that a point can be.
  }
  // Reducing a larger angle would take too long, so it counts as a whole turn.
  const bool is_huge = !(a.magnitude() < Real::power_of_two(1L << 16));
  Interval values = is_huge ? Interval(-1, 1) : at(function, a.lower());
  if (!is_huge && a.is_point()) {
    return values;
  }
  values = is_huge ? values : hull(values, at(function, a.upper()));
  for (std::size_t k = 0; k < 4; ++k) {
    const Variation::Mark mark = variation.quarter_turns[k];
    if (mark == Variation::none || !(is_huge || may_reach(a, k))) {
      continue;
    }
    if (mark == Variation::pole) {
      return Interval::unknown();
    }
    values = hull(values, mark == Variation::maximum_of_one ? 1 : -1);
  }
  return values;
}

/// The part of `a` in the closure of the domain. It exists for certain only if `a` is inside.
Interval clipped(const Interval& a, const Variation& domain) {
  const auto is_outside = [&](const Real& x, const Real& y) {
    return y < x || (domain.is_open && x == y && x.is_finite());
  };
  if (a.existence() == Existence::none || is_outside(a.lower(), domain.hi) ||
      is_outside(domain.lo, a.upper())) {
    return Interval::undefined();
  }
  const bool may_leave = is_outside(domain.lo, a.lower()) || is_outside(a.upper(), domain.hi);
  return with_existence(
      {std::max(a.lower(), Real(domain.lo)), std::min(a.upper(), Real(domain.hi))},
      may_leave ? Existence::uncertain : a.existence());
}

/// MPFR reads the side of a branch cut from a zero's sign; real numbers have one zero.
Real unsigned_zero(const Real& x) { return x.is_zero() ? Real() : x; }

/// The ends of the monotone pieces of `a`; none if those are not known.
std::vector<Real> ends_of_pieces(const Interval& a, Variation::Pieces pieces) {
  if (a.is_point()) {
    return {a.lower()};
  }
  if (pieces == Variation::monotone_each_side_of_zero && a.contains(0)) {
    return {a.lower(), 0, a.upper()};
  }
  if (pieces == Variation::monotone || pieces == Variation::monotone_each_side_of_zero) {
    return {a.lower(), a.upper()};
  }
  return {};
}

} // namespace

int evaluate(const MpfrFunction& function, Real& result, const Real& a, const Real& b,
             const Real& c, mpfr_rnd_t direction) {
  switch (function.index()) {
  case 1: return std::get<1>(function)(result.get(), direction);
  case 2: return std::get<2>(function)(result.get(), a.get(), direction);
  case 3: return std::get<3>(function)(result.get(), a.get(), b.get(), direction);
  default: return std::get<4>(function)(result.get(), a.get(), b.get(), c.get(), direction);
  }
}

/// On a box where the function is monotone in each operand, its extremes are at the corners.
Interval image(const MpfrFunction& function, const std::array<Variation, 3>& variations,
               const Interval& a, const Interval& b, const Interval& c) {
  if (variations[0].pieces == Variation::periodic && a.existence() != Existence::none) {
    return with_existence(periodic_image(function, variations[0], a), a.existence());
  }
  const std::array operands{&a, &b, &c};
  std::array<std::vector<Real>, 3> ends;
  Existence existence = Existence::certain;
  for (std::size_t k = 0; k < 3; ++k) {
    const Interval part = k + 1 < function.index() ? clipped(*operands[k], variations[k]) : 0;
    existence = std::max(existence, part.existence());
    ends[k] = ends_of_pieces(part, variations[k].pieces);
  }
  if (existence == Existence::none) {
    return Interval::undefined();
  }
  std::optional<Interval> values;
  for (const Real& x : ends[0]) {
    for (const Real& y : ends[1]) {
      for (const Real& z : ends[2]) {
        const Interval corner = at(function, unsigned_zero(x), unsigned_zero(y), unsigned_zero(z));
        values = values ? hull(*values, corner) : corner;
      }
    }
  }
  return with_existence(values.value_or(Interval::unknown()), existence);
}

Interval sin(const Interval& a) { return image(mpfr_sin, {sine_wave}, a); }
Interval cos(const Interval& a) { return image(mpfr_cos, {cosine_wave}, a); }
Interval asin(const Interval& a) { return image(mpfr_asin, {{{Variation::monotone, -1, 1}}}, a); }
Interval acos(const Interval& a) { return image(mpfr_acos, {{{Variation::monotone, -1, 1}}}, a); }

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
  return {angles.bounds(), existence};
}

} // namespace ulpgauge
