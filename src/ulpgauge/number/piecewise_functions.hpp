// Interval extensions of the functions whose monotone pieces no Variation describes, or whose
// cost needs a limit.
//
// Guaranteed: each contains the function's value at every point of the operands where it has one,
// and exists for certain only if it has one at all of them. Unless a comment says otherwise, it is
// the tightest such interval at the thread's precision.
#pragma once

#include "ulpgauge/number/interval.hpp"

namespace ulpgauge {

/// A negative base needs a whole exponent, and zero one that is not negative. pow(0, 0) is 1.
Interval pow(const Interval& base, const Interval& exponent);

/// a - n b, where n is a / b rounded toward zero, or to nearest with ties to even. Neither has a
/// value where b is zero.
Interval fmod(const Interval& a, const Interval& b);
Interval remainder(const Interval& a, const Interval& b);

/// The gamma function, and the logarithm of its size. They have no value at 0, -1, -2 and so on,
/// and nothing is known of an interval that reaches one of those. An extreme inside the interval
/// is good to about 80 bits.
Interval tgamma(const Interval& a);
Interval lgamma(const Interval& a);

Interval erf(const Interval& a);
Interval erfc(const Interval& a);

/// Those four work with at most this many bits, which is enough for the widest format. On the
/// ladder's top rungs MPFR would take many seconds for one value. From 32 to 128, erfc stops at
/// 960.
constexpr int most_series_bits = Format::max_precision + 256;

/// C's lgamma, in the form of an MPFR function.
int log_abs_gamma(mpfr_ptr result, mpfr_srcptr a, mpfr_rnd_t direction);

} // namespace ulpgauge
