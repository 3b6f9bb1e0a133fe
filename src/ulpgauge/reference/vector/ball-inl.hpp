// Ball arithmetic on double-word midpoints, sound through underflow and overflow.
//
// Below, u is 2^-53. A radius is computed from non-negative terms in fewer than 20 roundings, which
// `inflated` makes up for, along with factors of 1 + u from taking `high` for the midpoint. What
// underflow can lose is a few times 2^-1075, and `underflow_allowance` covers it.
#if defined(ULPGAUGE_BALL_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ULPGAUGE_BALL_INL
#undef ULPGAUGE_BALL_INL
#else
#define ULPGAUGE_BALL_INL
#endif

#include "ulpgauge/reference/vector/words-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace ulpgauge::lanes::HWY_NAMESPACE {

/// Within `radius` of high + low, with |low| <= u |high|. An operand is finite, or void with NaN
/// for its radius. A result is void if any part is not finite.
struct Ball {
  Reals high;
  Reals low;
  Reals radius;
};

HWY_INLINE Ball point(Reals x) { return {x, all(0), all(0)}; }
HWY_INLINE Reals inflated(Reals radius) { return radius * all(1 + 0x1p-48); }
/// How far the value may be from `high`.
HWY_INLINE Reals radius_about_high(const Ball& a) { return hn::Abs(a.low) + a.radius; }
HWY_INLINE Mask is_zero(const Ball& a) { return is_zero(hn::Abs(a.high) + a.radius); }
HWY_INLINE Mask is_positive(const Ball& a) { return a.high > inflated(a.radius); }
HWY_INLINE Mask is_negative(const Ball& a) { return hn::Neg(a.high) > inflated(a.radius); }

HWY_INLINE Reals underflow_allowance(Mask is_exact) {
  return hn::IfThenZeroElse(is_exact, all(0x1p-1022));
}

HWY_INLINE Ball choose(Mask first, const Ball& a, const Ball& b) {
  return {hn::IfThenElse(first, a.high, b.high), hn::IfThenElse(first, a.low, b.low),
          hn::IfThenElse(first, a.radius, b.radius)};
}

HWY_INLINE Ball negate(const Ball& a) { return {hn::Neg(a.high), hn::Neg(a.low), a.radius}; }

/// ||x| - |m|| <= |x - m|, so the radius stays.
HWY_INLINE Ball absolute(const Ball& a) { return choose(a.high < all(0), negate(a), a); }

/// Every step is error-free, and the two words that do not fit go to the radius.
HWY_INLINE Ball add(const Ball& a, const Ball& b) {
  const TwoWords highs = two_sum(a.high, b.high);
  const TwoWords lows = two_sum(a.low, b.low);
  const TwoWords middle = two_sum(highs.low, lows.high);
  const TwoWords sum = two_sum(highs.high, middle.high);
  return {sum.high, sum.low,
          inflated((a.radius + b.radius) + (hn::Abs(lows.low) + hn::Abs(middle.low)))};
}

HWY_INLINE Ball subtract(const Ball& a, const Ball& b) { return add(a, negate(b)); }

HWY_INLINE Ball multiply(const Ball& a, const Ball& b) {
  const TwoWords highs = two_product(a.high, b.high);
  const Reals x = a.high * b.low;
  const Reals y = a.low * b.high;
  const Reals low = highs.low + (x + y);
  // Rounding x, y and x + y costs 2 u cross, and leaving out a.low * b.low at most u cross. The
  // last sum is off by at most u |low|, and by no more than what was added.
  const Reals cross = hn::Abs(x) + hn::Abs(y);
  const Reals rounding =
      hn::MulAdd(cross, all(0x1p-51), hn::Min(hn::Abs(low) * all(0x1p-53), cross));
  const Reals inherited =
      hn::MulAdd(hn::Abs(a.high), b.radius, a.radius * (hn::Abs(b.high) + b.radius));
  const Mask is_exact = hn::Or(hn::Or(is_zero(a), is_zero(b)),
                               hn::And(is_zero(radius_about_high(a) + radius_about_high(b)),
                                       hn::Abs(highs.high) >= all(0x1p-968)));
  const TwoWords product = two_sum(highs.high, low);
  return {product.high, product.low,
          inflated(inherited + rounding + underflow_allowance(is_exact))};
}

/// x / y = q + r / y, where r = x - q y. Void unless |y| is at least about half of |b.high|.
HWY_INLINE Ball divide(const Ball& a, const Ball& b) {
  const Reals q = a.high / b.high;
  const Ball r = subtract(a, multiply(point(q), b));
  const Reals correction = r.high / b.high;
  // With R for `radius_about_high`,
  // |r / y - r.high / b.high| <= (R(r) + |r.high / b.high| R(b)) / |y|.
  const Reals least = hn::Abs(b.high) - radius_about_high(b);
  // A product with zero needs no allowance, which divided on its own would be a slow subnormal.
  const Reals inherited =
      (hn::MulAdd(hn::Abs(correction), radius_about_high(b), radius_about_high(r)) +
       underflow_allowance(hn::Or(is_zero(r), is_zero(radius_about_high(b))))) /
      least;
  const Reals allowance = underflow_allowance(is_zero(r));
  const Reals radius = hn::MulAdd(hn::Abs(correction), all(0x1p-53), inherited) + allowance;
  const TwoWords quotient = two_sum(q, correction);
  return {quotient.high, quotient.low, nan_unless(least > radius_about_high(b), inflated(radius))};
}

/// Quicker than `divide`, but only if nothing underflows. With q = RN(1 / b.high) and m the
/// midpoint, 1 / m = q / (1 - e) for an |e| <= 2 u. Taking q (1 + e) for that costs 4 u^2 |q|, and
/// the roundings 5 u^2 |q|. Within a radius r <= |m| / 4, 1 / y moves by at most 4 r / (3 m^2).
HWY_INLINE Ball reciprocal(const Ball& b) {
  const Reals q = all(1) / b.high;
  const TwoWords nearly_one = two_product(q, b.high);
  const Reals correction = q * hn::NegMulAdd(q, b.low, (all(1) - nearly_one.high) - nearly_one.low);
  const Reals relative = b.radius * hn::Abs(q);
  const Reals radius = hn::Abs(q) * hn::MulAdd(relative, all(1.5), all(0x1p-102));
  const Reals high = q + correction;
  return {high, correction - (high - q), nan_unless(relative < all(0.25), radius)};
}

/// sqrt(x) = s + r / (sqrt(x) + s), where r = x - s^2. Void unless x is zero, or at least about
/// half of a.high, which makes that denominator at least 1.7 s.
HWY_INLINE Ball square_root(const Ball& a) {
  const Mask is_of_zero = is_zero(a);
  const Reals s = hn::Sqrt(a.high);
  const Ball r = subtract(a, multiply(point(s), point(s)));
  const Reals half_inverse = all(0.5) / hn::IfThenElse(is_of_zero, all(1), s);
  const Reals correction = r.high * half_inverse; // Two roundings.
  const Reals steepest = half_inverse * all(1.2); // Above 1 / (sqrt(x) + s).
  const Reals from_radius = radius_about_high(r) * steepest;
  // Taking 2 s for the denominator costs a factor of |sqrt(x) - s| / (sqrt(x) + s).
  const Reals from_curvature = hn::MulAdd(hn::Abs(correction), all(1.2), from_radius) * steepest;
  const Reals radius = hn::MulAdd(hn::Abs(correction), from_curvature + all(0x1p-52), from_radius) +
                       underflow_allowance(is_zero(r));
  const TwoWords root = two_sum(s, correction);
  const Mask exists = hn::Or(is_of_zero, a.high > a.radius + a.radius);
  return {root.high, root.low, nan_unless(exists, inflated(radius))};
}

/// To one word, and only if nothing underflows: |sqrt(x) - sqrt(h)| <= |x - h| / sqrt(h), and the
/// root of h = a.high is rounded once. Void unless x is zero or certainly positive.
HWY_INLINE Ball rough_root(const Ball& a) {
  const Mask is_of_zero = is_zero(a);
  const Reals s = hn::Sqrt(a.high);
  const Reals radius =
      hn::MulAdd(s, all(0x1p-53), radius_about_high(a) / hn::IfThenElse(is_of_zero, all(1), s));
  return {
      s, all(0),
      nan_unless(hn::Or(is_of_zero, a.high > inflated(radius_about_high(a))), inflated(radius))};
}

/// `a` where `difference` is positive, and `b` elsewhere: a minimum or a maximum. If the sign is in
/// doubt the wrong one may be taken, but it is then within 2 |difference| of the right one.
HWY_INLINE Ball by_sign(const Ball& difference, const Ball& a, const Ball& b) {
  Ball chosen = choose(difference.high > all(0), a, b);
  const Mask is_clear = hn::Or(is_positive(difference), is_negative(difference));
  chosen.radius = hn::IfThenElse(is_clear, chosen.radius,
                                 inflated(hn::MulAdd(difference.radius, all(2), chosen.radius)));
  return chosen;
}

/// 1 or 0 as the sign of `a` says, and void if it is in doubt.
HWY_INLINE Ball condition(const Ball& a, double if_negative, double if_zero, double if_positive) {
  const Reals otherwise =
      hn::IfThenElse(is_negative(a), all(if_negative), nan_unless(is_zero(a), all(if_zero)));
  return point(hn::IfThenElse(is_positive(a), all(if_positive), otherwise));
}

/// The arm not taken may be void.
HWY_INLINE Ball select(const Ball& test, const Ball& a, const Ball& b) {
  Ball chosen = choose(is_zero(test), b, a);
  chosen.radius = nan_unless(hn::Or(is_zero(test), is_positive(absolute(test))), chosen.radius);
  return chosen;
}

/// max(tiny, 2^floor(log2 |x|)); void if the ball reaches into two binades.
HWY_INLINE Ball ulp_base(const Ball& x, double tiny) {
  const Ball a = absolute(x);
  // A midpoint just under a power of two belongs to the binade below.
  const Reals inside = hn::IfThenElse(a.low < all(0), a.high * all(1 - 0x1p-53), a.high);
  const Reals exponent = hn::And(inside, all(std::numeric_limits<double>::infinity()));
  const Reals base = hn::Max(exponent, all(tiny));
  const Reals reach = inflated(a.radius);
  const Mask above = hn::Or(base == all(tiny), (a.high - base) + a.low >= reach);
  const Mask below = ((base - a.high) + base) - a.low > reach;
  return point(nan_unless(hn::And(above, below), base));
}

} // namespace ulpgauge::lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
