// The constants of <math.h>, each in the form of an MPFR function of no operands.
#pragma once

#include "ulpgauge/number/interval_functions.hpp"

namespace ulpgauge::constants {

/// Correctly rounds the irrational number that `Enclose` encloses. The precision rises until both
/// ends round to one number, and to the same side of it.
template <Interval (*Enclose)()> int irrational(mpfr_ptr result, mpfr_rnd_t direction) {
  Real other = Real::with_precision(mpfr_get_prec(result));
  for (int bits = static_cast<int>(other.precision()) + 32;; bits *= 2) {
    const PrecisionScope precision(bits);
    const Interval value = Enclose();
    const int side = mpfr_set(result, value.lower().get(), direction);
    if (side * mpfr_set(other.get(), value.upper().get(), direction) > 0 &&
        mpfr_equal_p(result, other.get()) != 0) {
      return side;
    }
  }
}

inline Interval euler() { return image(mpfr_exp, {}, 1); }
template <int N> Interval ln() { return image(mpfr_log, {}, N); }
template <int N> Interval over_ln() { return 1 / ln<N>(); }
template <int N> Interval pi_over() { return Interval::pi() / N; }
template <int N> Interval over_pi() { return N / Interval::pi(); }
template <int N> Interval root_two_over() { return sqrt(Interval(2)) / N; }
inline Interval two_over_root_pi() { return 2 / sqrt(Interval::pi()); }

} // namespace ulpgauge::constants
