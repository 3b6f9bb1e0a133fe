#include "ulpgauge/number/interval_in_place.hpp"

namespace ulpgauge::in_place {
namespace {

bool is_finite(const Real& x) { return mpfr_regular_p(x.get()) != 0 || x.is_zero(); }

/// A result keeps its existence, so that must be certain already.
[[gnu::always_inline]] inline bool serves(const Interval& result, const Interval& a,
                                          const Interval& b) {
  const auto is_bounded = [](const Interval& x) {
    return x.existence() == Existence::certain && is_finite(x.lower()) && is_finite(x.upper());
  };
  return result.existence() == Existence::certain && is_bounded(a) && is_bounded(b);
}

/// 1 or -1 if all of `x` has that sign, and otherwise 0.
int sign_of(const Interval& x) { return (x.lower().sign() + x.upper().sign()) / 2; }

bool is_zero(const Interval& x) { return x.lower().is_zero() && x.upper().is_zero(); }

/// Quicker than MPFR's comparison. It may miss that numbers are equal.
bool are_identical(const Real& a, const Real& b) {
  const auto limbs = [](const Real& x) {
    return static_cast<const mp_limb_t*>(mpfr_custom_get_significand(x.get()));
  };
  if (a.is_zero() || b.is_zero()) {
    return a.is_zero() && b.is_zero();
  }
  if (a.precision() != b.precision() || a.binade() != b.binade() || a.sign() != b.sign()) {
    return false;
  }
  for (mpfr_prec_t k = 0; k * GMP_NUMB_BITS < a.precision(); ++k) {
    if (limbs(a)[k] != limbs(b)[k]) {
      return false;
    }
  }
  return true;
}

/// Of an interval that is not const. Boost lends them out only as if they were.
struct Ends {
  explicit Ends(Interval& x)
      : lower(const_cast<Real&>(x.lower())), upper(const_cast<Real&>(x.upper())) {}

  Real& lower;
  Real& upper;
};

/// The lower end of `x` if `is_lower`, and the other one.
struct Order {
  Order(const Interval& x, bool is_lower)
      : first(is_lower ? x.lower() : x.upper()), second(is_lower ? x.upper() : x.lower()) {}

  const Real& first;
  const Real& second;
};

/// The lower end comes from the operands' first ends, and the upper end from their second. On
/// points one call gives both, since MPFR says whether it rounded; but not the sign of a zero.
template <auto Operation> bool round_outward(Interval& result, const Order& a, const Order& b) {
  const auto [lower, upper] = Ends(result);
  if (const int bits = PrecisionScope::current();
      lower.precision() != bits || upper.precision() != bits) {
    lower = upper = Real::with_precision(bits);
  }
  const int ternary = Operation(lower.get(), a.first.get(), b.first.get(), MPFR_RNDD);
  if (!lower.is_zero() && are_identical(a.first, a.second) && are_identical(b.first, b.second)) {
    upper = lower;
    if (ternary != 0) {
      mpfr_nextabove(upper.get());
    }
  } else {
    Operation(upper.get(), a.second.get(), b.second.get(), MPFR_RNDU);
  }
  return true;
}

} // namespace

bool assign(Interval& result, const Real& point) {
  if (result.existence() != Existence::certain || !is_finite(point)) {
    return false;
  }
  const auto [lower, upper] = Ends(result);
  lower = upper = point;
  return true;
}

bool negate(Interval& result, const Interval& a) {
  if (!serves(result, a, a)) {
    return false;
  }
  const auto [lower, upper] = Ends(result);
  lower = a.upper();
  upper = a.lower();
  mpfr_neg(lower.get(), lower.get(), MPFR_RNDN);
  mpfr_neg(upper.get(), upper.get(), MPFR_RNDN);
  return true;
}

bool abs(Interval& result, const Interval& a) {
  if (!serves(result, a, a) || sign_of(a) == 0) {
    return false;
  }
  if (sign_of(a) < 0) {
    return negate(result, a);
  }
  const auto [lower, upper] = Ends(result);
  lower = a.lower();
  upper = a.upper();
  return true;
}

bool add(Interval& result, const Interval& a, const Interval& b) {
  return serves(result, a, b) && round_outward<mpfr_add>(result, {a, true}, {b, true});
}

bool subtract(Interval& result, const Interval& a, const Interval& b) {
  return serves(result, a, b) && round_outward<mpfr_sub>(result, {a, true}, {b, false});
}

/// A product rises with one factor where the other is positive.
bool multiply(Interval& result, const Interval& a, const Interval& b) {
  if (!serves(result, a, b)) {
    return false;
  }
  if (sign_of(a) == 0 || sign_of(b) == 0) {
    return &a != &b && (is_zero(a) || is_zero(b)) && assign(result, Real());
  }
  return round_outward<mpfr_mul>(result, {a, sign_of(b) > 0}, {b, sign_of(a) > 0});
}

/// A quotient falls with its divisor where its dividend is positive.
bool divide(Interval& result, const Interval& a, const Interval& b) {
  return serves(result, a, b) && sign_of(a) != 0 && sign_of(b) != 0 &&
         round_outward<mpfr_div>(result, {a, sign_of(b) > 0}, {b, sign_of(a) < 0});
}

} // namespace ulpgauge::in_place
