#include "ulpgauge/number/interval.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include <boost/numeric/interval/detail/test_input.hpp>

#include "ulpgauge/number/double_interval.hpp"

// Boost would build a zero to compare with for each of these tests.
namespace boost::numeric::interval_lib::user {
template <> inline bool is_zero(const ulpgauge::Real& v) { return v.is_zero(); }
template <> inline bool is_neg(const ulpgauge::Real& v) { return v.sign() < 0; }
template <> inline bool is_pos(const ulpgauge::Real& v) { return v.sign() > 0; }
} // namespace boost::numeric::interval_lib::user

#include <boost/numeric/interval/arith.hpp>
#include <boost/numeric/interval/arith2.hpp>
#include <boost/numeric/interval/utility.hpp>

namespace ulpgauge {
namespace {

thread_local int scoped_precision = 128;

template <class Operation, class... Operands>
Real directed(mpfr_rnd_t direction, Operation operation, const Operands&... operands) {
  Real result = Real::with_precision(scoped_precision);
  operation(result.get(), operands.get()..., direction);
  return result;
}

Existence existence_of(const Interval& a, const Interval& b) {
  return std::max(a.existence(), b.existence());
}

/// 1 for [0, x], -1 for [-x, 0], and 0 for any other interval.
int side_of_zero(const Interval& a) {
  return a.lower().is_zero() || a.upper().is_zero() ? a.lower().sign() + a.upper().sign() : 0;
}

Existence uncertain_if(bool may_leave_domain, Existence operands) {
  return may_leave_domain ? std::max(operands, Existence::uncertain) : operands;
}

} // namespace

struct detail::DirectedRounding {
  using unprotected_rounding = DirectedRounding;

  static Real add_down(const Real& a, const Real& b) { return directed(MPFR_RNDD, mpfr_add, a, b); }
  static Real add_up(const Real& a, const Real& b) { return directed(MPFR_RNDU, mpfr_add, a, b); }
  static Real sub_down(const Real& a, const Real& b) { return directed(MPFR_RNDD, mpfr_sub, a, b); }
  static Real sub_up(const Real& a, const Real& b) { return directed(MPFR_RNDU, mpfr_sub, a, b); }
  static Real mul_down(const Real& a, const Real& b) { return directed(MPFR_RNDD, mpfr_mul, a, b); }
  static Real mul_up(const Real& a, const Real& b) { return directed(MPFR_RNDU, mpfr_mul, a, b); }
  static Real div_down(const Real& a, const Real& b) { return directed(MPFR_RNDD, mpfr_div, a, b); }
  static Real div_up(const Real& a, const Real& b) { return directed(MPFR_RNDU, mpfr_div, a, b); }
  static Real sqrt_down(const Real& a) { return directed(MPFR_RNDD, mpfr_sqrt, a); }
  static Real sqrt_up(const Real& a) { return directed(MPFR_RNDU, mpfr_sqrt, a); }
};

Real detail::EmptyIsNan::pos_inf() { return infinity; }
Real detail::EmptyIsNan::neg_inf() { return -infinity; }
Real detail::EmptyIsNan::nan() { return std::numeric_limits<double>::quiet_NaN(); }

PrecisionScope::PrecisionScope(int bits) : outer_(std::exchange(scoped_precision, bits)) {}
PrecisionScope::~PrecisionScope() { scoped_precision = outer_; }
int PrecisionScope::current() { return scoped_precision; }

Interval::Interval() : bounds_(Real(), Real(), true) {}

Interval::Interval(double point) : Interval(Real(point)) {}

Interval::Interval(const Real& point)
    : Interval(point.is_finite() ? Bounds(point, point, true) : Bounds::empty(),
               Existence::certain) {}

Interval::Interval(const Real& lower, const Real& upper)
    : Interval(Bounds(lower, upper, true), Existence::certain) {}

// NOLINTNEXTLINE(performance-unnecessary-value-param): Boost's interval cannot be moved.
Interval::Interval(Bounds bounds, Existence existence) : bounds_(bounds), existence_(existence) {
  if (existence == Existence::none || lower().is_nan() || upper().is_nan()) {
    bounds_ = Bounds::empty();
    existence_ = Existence::none;
  }
}

Interval Interval::undefined() { return {Bounds::empty(), Existence::none}; }
Interval Interval::unknown() { return {Bounds::whole(), Existence::uncertain}; }
Interval Interval::eps() {
  return Interval(Real::power_of_two(1 - FormatScope::current().precision));
}
Interval Interval::tiny() { return Interval(Real::power_of_two(FormatScope::current().emin)); }
Interval Interval::pi() {
  return {directed(MPFR_RNDD, mpfr_const_pi), directed(MPFR_RNDU, mpfr_const_pi)};
}

bool Interval::is_bounded() const {
  return existence_ == Existence::certain && lower().is_finite() && upper().is_finite();
}

Real Interval::width() const { return directed(MPFR_RNDU, mpfr_sub, upper(), lower()); }

Real Interval::midpoint() const {
  Real sum = directed(MPFR_RNDN, mpfr_add, lower(), upper());
  mpfr_div_2ui(sum.get(), sum.get(), 1, MPFR_RNDN);
  return sum;
}

Real Interval::magnitude() const { return std::max(abs(lower()), abs(upper())); }

Interval operator-(const Interval& a) { return {-a.bounds(), a.existence()}; }

Interval operator+(const Interval& a, const Interval& b) {
  return {a.bounds() + b.bounds(), existence_of(a, b)};
}

Interval operator-(const Interval& a, const Interval& b) {
  return {a.bounds() - b.bounds(), existence_of(a, b)};
}

Interval operator*(const Interval& a, const Interval& b) {
  return &a == &b ? square(a) : Interval(a.bounds() * b.bounds(), existence_of(a, b));
}

Interval operator/(const Interval& a, const Interval& b) {
  const bool may_be_zero = b.lower().sign() <= 0 && b.upper().sign() >= 0;
  const Existence existence = uncertain_if(may_be_zero, existence_of(a, b));
  // Where both end at zero Boost gives the whole line, though the quotient has one sign.
  if (const int sign = side_of_zero(a) * side_of_zero(b); sign != 0) {
    return {sign > 0 ? Interval::Bounds(0, infinity, true) : Interval::Bounds(-infinity, 0, true),
            existence};
  }
  return {a.bounds() / b.bounds(), existence};
}

Interval fma(const Interval& a, const Interval& b, const Interval& c) {
  const auto exact_product = [&] {
    const PrecisionScope enough(
        static_cast<int>(std::max(a.lower().precision(), a.upper().precision()) +
                         std::max(b.lower().precision(), b.upper().precision())));
    return a * b;
  };
  return exact_product() + c;
}

Interval square(const Interval& a) { return {boost::numeric::square(a.bounds()), a.existence()}; }

Interval sqrt(const Interval& a) {
  return {boost::numeric::sqrt(a.bounds()), uncertain_if(a.lower().sign() < 0, a.existence())};
}

Interval abs(const Interval& a) { return {boost::numeric::abs(a.bounds()), a.existence()}; }

Interval min(const Interval& a, const Interval& b) {
  return {boost::numeric::min(a.bounds(), b.bounds()), existence_of(a, b)};
}

Interval max(const Interval& a, const Interval& b) {
  return {boost::numeric::max(a.bounds(), b.bounds()), existence_of(a, b)};
}

Interval hull(const Interval& a, const Interval& b) {
  return {boost::numeric::hull(a.bounds(), b.bounds()),
          a.existence() == b.existence() ? a.existence() : Existence::uncertain};
}

Truth operator!(const Truth& a) { return {a.may_fail, a.may_hold, a.existence}; }

Truth operator&&(const Truth& a, const Truth& b) {
  return {a.may_hold && b.may_hold, a.may_fail || b.may_fail, std::max(a.existence, b.existence)};
}

Truth operator||(const Truth& a, const Truth& b) { return !(!a && !b); }

Truth operator<(const Interval& a, const Interval& b) {
  return {a.lower() < b.upper(), a.upper() >= b.lower(), existence_of(a, b)};
}

Truth operator<=(const Interval& a, const Interval& b) { return !(b < a); }
Truth operator>(const Interval& a, const Interval& b) { return b < a; }
Truth operator>=(const Interval& a, const Interval& b) { return !(a < b); }
Truth operator==(const Interval& a, const Interval& b) { return a <= b && b <= a; }
Truth operator!=(const Interval& a, const Interval& b) { return !(a == b); }
Truth is_finite(const Interval& a) { return {true, false, a.existence()}; }

Interval select(const Truth& condition, const Interval& if_true, const Interval& if_false) {
  const auto given_condition = [&](const Interval& value) {
    return Interval(value.bounds(), std::max(value.existence(), condition.existence));
  };
  if (condition.may_hold && condition.may_fail) {
    return given_condition(hull(if_true, if_false));
  }
  return given_condition(condition.may_hold ? if_true : if_false);
}

} // namespace ulpgauge
