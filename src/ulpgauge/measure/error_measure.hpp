// An error is a deviation over a unit. Criteria, rigs and trajectories all divide here.
//
// A deviation of zero is no error, even on a zero unit. Any other is infinite there, and an
// infinite deviation is infinite on any unit. The caller refuses a unit that may be negative.
#pragma once

#include "ulpgauge/number/double_interval.hpp"
#include "ulpgauge/number/interval.hpp"

namespace ulpgauge {
namespace detail {

inline double divide(double a, double b, mpfr_rnd_t direction) {
  return a == infinity ? a : direction == MPFR_RNDU ? div_up(a, b) : div_down(a, b);
}

inline double divide(const Real& a, const Real& b, mpfr_rnd_t direction) {
  Real quotient;
  mpfr_div(quotient.get(), a.get(), b.get(), direction);
  return quotient.to_double(direction);
}

template <mpfr_rnd_t Direction, class T> double error_bound(const T& deviation, const T& unit) {
  const T zero{};
  return deviation > zero ? (unit > zero ? divide(deviation, unit, Direction) : infinity) : 0;
}

} // namespace detail

inline DoubleInterval error_in_units(DoubleInterval deviation, DoubleInterval unit) {
  return {detail::error_bound<MPFR_RNDD>(deviation.lo, unit.hi),
          detail::error_bound<MPFR_RNDU>(deviation.hi, unit.lo)};
}

/// Says nothing unless both have a value.
inline DoubleInterval error_in_units(const Interval& deviation, const Interval& unit) {
  return {detail::error_bound<MPFR_RNDD>(deviation.lower(), unit.upper()),
          detail::error_bound<MPFR_RNDU>(deviation.upper(), unit.lower())};
}

} // namespace ulpgauge
