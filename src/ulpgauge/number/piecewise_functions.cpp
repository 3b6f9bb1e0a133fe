#include "ulpgauge/number/piecewise_functions.hpp"

#include <algorithm>

#include "ulpgauge/number/interval_functions.hpp"

namespace ulpgauge {
namespace {

/// The hull of a function's values at the corners of a box, or of its limits there.
Interval corners(const MpfrFunction& function, const Interval& a, const Interval& b = {}) {
  return image(function, {{{Variation::monotone}, {Variation::monotone}}}, a, b);
}

Interval nonnegative_part(const Interval& a) {
  return a.upper() >= 0 ? Interval(std::max(a.lower(), Real()), a.upper()) : Interval::undefined();
}

/// The sizes of the negative points, with their limit if that is zero.
Interval negative_sizes(const Interval& a) {
  return a.lower() < 0 ? nonnegative_part(-a) : Interval::undefined();
}

Interval existing(const Interval& values, bool everywhere, const Interval& a, const Interval& b) {
  return {values.bounds(), std::max({everywhere ? Existence::certain : Existence::uncertain,
                                     a.existence(), b.existence()})};
}

/// Exact, since a whole neighbour needs no more bits than `x` has.
Real whole(Real x, mpfr_rnd_t direction) {
  mpfr_rint(x.get(), x.get(), direction);
  return x;
}

bool is_whole(const Real& x) { return mpfr_integer_p(x.get()) != 0; }

bool is_even(Real n) {
  mpfr_div_2ui(n.get(), n.get(), 1, MPFR_RNDN);
  return is_whole(n);
}

/// Contains the even numbers of `a`, or the odd ones; undefined if there are none.
Interval with_parity(const Interval& a, bool even) {
  const Real first = whole(a.lower(), MPFR_RNDU);
  const Real last = whole(a.upper(), MPFR_RNDD);
  if (!(first < last)) {
    return first == last && is_even(first) == even ? Interval(first) : Interval::undefined();
  }
  const Interval all(first, last);
  return {is_even(first) == even ? first : (all + 1).lower(),
          is_even(last) == even ? last : (all - 1).upper()};
}

/// x - n y, where n steps up as x / y passes a whole number less `offset`.
struct Reduction {
  MpfrFunction function;
  double offset = 0;

  /// The n of a point that is not negative. Exact if it is below 2^(bits - 2).
  [[nodiscard]] Real multiple(const Real& x, const Real& y, int bits) const {
    Real n = Real::with_precision(bits);
    const bool is_cut = mpfr_div(n.get(), x.get(), abs(y).get(), MPFR_RNDZ) != 0;
    if (offset != 0 && is_cut) {
      mpfr_round(n.get(), n.get()); // What looks like a tie lies above it.
    }
    return whole(n, offset == 0 ? MPFR_RNDD : MPFR_RNDN);
  }

  /// Of operands that are not negative. At a jump the values span one period y, so what matters is
  /// the largest y at which the box has a jump. Above that y, the function is monotone.
  [[nodiscard]] Interval of_sizes(const Interval& x, const Interval& y) const {
    if (x.existence() == Existence::none || x.upper().is_zero()) {
      return x;
    }
    // With a multiple past this many bits, only a point can lie between two jumps.
    const int bits = 8 + static_cast<int>(std::max({x.lower().precision(), x.upper().precision(),
                                                    y.lower().precision(), y.upper().precision()}));
    const Real least = multiple(x.lower(), y.upper(), bits);
    const Real top = multiple(x.upper(), y.upper(), bits);
    const bool is_exact = top < Real::power_of_two(bits - 2);
    if ((x.is_point() && y.is_point()) ||
        (is_exact && least == multiple(x.upper(), y.lower(), bits))) {
      return corners(function, x, y);
    }
    Real period = y.upper();
    if (is_exact && least == top) {
      const auto next_jump = [&] {
        const PrecisionScope exact(bits);
        return Interval(top) + (1 - offset);
      };
      period = (Interval(x.upper()) / next_jump()).upper();
    }
    return hull(Interval(0, period) * Interval(-offset, 1 - offset),
                corners(function, Interval(x.lower()), Interval(y.upper())));
  }

  /// The function is odd in `a` and even in `b`.
  [[nodiscard]] Interval of(const Interval& a, const Interval& b) const {
    if (b.existence() == Existence::none || b.magnitude().is_zero()) {
      return Interval::undefined();
    }
    const Interval y = abs(b);
    return existing(hull(of_sizes(nonnegative_part(a), y), -of_sizes(negative_sizes(a), y)),
                    !b.contains(0), a, b);
  }
};

/// Whether lgamma rises at `x`, which is no pole. The clamps keep MPFR from extreme exponents, and
/// do not cross a minimum: the nearest are at -0.504 and 1.462.
bool lgamma_rises(const Real& x) {
  const PrecisionScope sign_only(8);
  const Real near = x > 0 ? std::clamp(x, Real(1), Real(2)) : std::min(x, Real(-0.25));
  return corners(mpfr_digamma, Interval(near)).lower() >= 0;
}

/// At most the minimum of lgamma between the poles on either side of `x`. It is convex there, so it
/// lies above its tangent at a point that bisection has brought near the minimum.
Interval least_lgamma(const Real& x) {
  const Real start = x > 0 ? Real(1) : whole(x, MPFR_RNDD);
  const PrecisionScope enough(128 + static_cast<int>(start.binade()));
  Interval bracket = Interval(start) + Interval(0, 1);
  for (int step = 0; step < 42; ++step) {
    const Real middle = bracket.midpoint();
    bracket = lgamma_rises(middle) ? Interval(bracket.lower(), middle)
                                   : Interval(middle, bracket.upper());
  }
  const Interval point(bracket.midpoint());
  return corners(log_abs_gamma, point) + corners(mpfr_digamma, point) * (bracket - point);
}

Interval gamma_image(const Interval& a, bool is_logarithm) {
  if (a.existence() == Existence::none || (a.is_point() && a.lower() <= 0 && is_whole(a.lower()))) {
    return Interval::undefined();
  }
  if (whole(a.lower(), MPFR_RNDU) <= std::min(a.upper(), Real())) {
    return Interval::unknown();
  }
  Interval values = corners(is_logarithm ? log_abs_gamma : mpfr_gamma, a);
  if (!a.is_point() && !lgamma_rises(a.lower()) && lgamma_rises(a.upper())) {
    const Interval least = least_lgamma(a.lower());
    const int sign = values.upper() > 0 ? 1 : -1;
    values = hull(values, is_logarithm ? least : sign * corners(mpfr_exp, least));
  }
  return values;
}

/// `enclose(a)`, with the operand and the result both held to `most_series_bits`.
template <class Enclose> Interval at_limited_precision(const Interval& a, Enclose enclose) {
  const int bits = std::min(PrecisionScope::current(), most_series_bits);
  const PrecisionScope limit(most_series_bits);
  const bool is_long = std::max(a.lower().precision(), a.upper().precision()) > most_series_bits;
  const Interval shortened = is_long ? a + 0 : a;
  const PrecisionScope working(bits);
  return enclose(shortened);
}

} // namespace

Interval pow(const Interval& base, const Interval& exponent) {
  if (base.lower() > 0) {
    return corners(mpfr_pow, base, exponent);
  }
  const Interval sizes = negative_sizes(base);
  const Interval of_negatives = hull(corners(mpfr_pow, sizes, with_parity(exponent, true)),
                                     -corners(mpfr_pow, sizes, with_parity(exponent, false)));
  const Interval of_others =
      corners(mpfr_pow, nonnegative_part(base),
              base.upper().is_zero() ? nonnegative_part(exponent) : exponent);
  const bool everywhere =
      (base.lower() >= 0 || (exponent.is_point() && is_whole(exponent.lower()))) &&
      (base.upper() < 0 || exponent.lower() >= 0);
  return existing(hull(of_negatives, of_others), everywhere, base, exponent);
}

Interval fmod(const Interval& a, const Interval& b) { return Reduction{mpfr_fmod, 0}.of(a, b); }

Interval remainder(const Interval& a, const Interval& b) {
  return Reduction{mpfr_remainder, 0.5}.of(a, b);
}

Interval tgamma(const Interval& a) {
  return at_limited_precision(a, [](const Interval& x) { return gamma_image(x, false); });
}

Interval lgamma(const Interval& a) {
  return at_limited_precision(a, [](const Interval& x) { return gamma_image(x, true); });
}

Interval erf(const Interval& a) {
  return at_limited_precision(a, [](const Interval& x) { return corners(mpfr_erf, x); });
}

Interval erfc(const Interval& a) {
  // In this range MPFR has an asymptotic series up to about 1,000 bits. For more it subtracts erf
  // from 1, and loses thousands.
  const auto is_slow = [](const Real& x) { return x >= 32 && x < 128; };
  const int bits = PrecisionScope::current();
  const PrecisionScope working(is_slow(a.lower()) || is_slow(a.upper()) ? std::min(bits, 960)
                                                                        : bits);
  return at_limited_precision(a, [](const Interval& x) { return corners(mpfr_erfc, x); });
}

int log_abs_gamma(mpfr_ptr result, mpfr_srcptr a, mpfr_rnd_t direction) {
  int sign = 0;
  return mpfr_lgamma(result, &sign, a, direction);
}

} // namespace ulpgauge
