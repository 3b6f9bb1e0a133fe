// Correctly rounded arithmetic in any Format, on MPFR.
#pragma once

#include <compare>
#include <utility>

#include "ulpgauge/number/format.hpp"
#include "ulpgauge/number/real.hpp"

namespace ulpgauge {

/// `x` as an operation reads it: zero, with its sign, if it is subnormal and `format` flushes.
inline Real flushed(Real x, const Format& format) {
  if (format.flushes && mpfr_regular_p(x.get()) != 0 && x.binade() < format.emin) {
    mpfr_set_zero(x.get(), x.sign());
  }
  return x;
}

/// `fit_range` for the result of an operation. It is flushed if it is tiny as it comes, after
/// rounding with an unbounded exponent, even if gradual underflow would round it up to `tiny`.
inline void fit_result(Real& x, int ternary, const Format& format) {
  if (format.flushes) {
    x = flushed(x, format);
  }
  fit_range(x, ternary, format);
}

/// An MPFR operation, such as mpfr_add, on numbers of `format` and rounded once to it.
template <class Operation, class... Operands>
Real rounded(const Format& format, Operation operation, const Operands&... operands) {
  Real result = Real::with_precision(format.precision);
  const int ternary = format.flushes
                          ? operation(result.get(), flushed(operands, format).get()..., MPFR_RNDN)
                          : operation(result.get(), operands.get()..., MPFR_RNDN);
  fit_result(result, ternary, format);
  return result;
}

/// A kernel scalar in the format of the thread's FormatScope or, if `IsWide`, in its wide format.
/// One that is made from a double or a Real is a constant or an input, and is never flushed.
template <bool IsWide> class BasicSoftFloat {
  using Self = BasicSoftFloat;

public:
  using Wide = BasicSoftFloat<true>;

  BasicSoftFloat() = default;
  BasicSoftFloat(double value) : value_(round_to(Real(value), format())) {} // NOLINT(*-explicit-*)
  explicit BasicSoftFloat(const Real& value) : value_(round_to(value, format())) {}
  template <bool Other>
  explicit BasicSoftFloat(const BasicSoftFloat<Other>& other)
      : value_(Real::with_precision(format().precision)) {
    const Real operand = flushed(other.value(), BasicSoftFloat<Other>::format());
    fit_result(value_, mpfr_set(value_.get(), operand.get(), MPFR_RNDN), format());
  }

  static Format format() { return IsWide ? FormatScope::current().wide() : FormatScope::current(); }
  static Self eps() { return Self(Real::power_of_two(1 - format().precision)); }
  static Self tiny() { return Self(Real::power_of_two(format().emin)); }
  static Self pi() { return apply(mpfr_const_pi); }

  [[nodiscard]] const Real& value() const { return value_; }
  explicit operator double() const { return value_.to_double(); }

  friend Self operator+(const Self& a, const Self& b) { return apply(mpfr_add, a, b); }
  friend Self operator-(const Self& a, const Self& b) { return apply(mpfr_sub, a, b); }
  friend Self operator*(const Self& a, const Self& b) { return apply(mpfr_mul, a, b); }
  friend Self operator/(const Self& a, const Self& b) { return apply(mpfr_div, a, b); }
  friend Self operator-(const Self& a) { return holding(-a.value_); }
  friend Self fma(const Self& a, const Self& b, const Self& c) { return apply(mpfr_fma, a, b, c); }
  friend Self abs(const Self& a) { return holding(abs(a.value_)); }
  friend Self sqrt(const Self& a) { return apply(mpfr_sqrt, a); }
  friend Self sin(const Self& a) { return apply(mpfr_sin, a); }
  friend Self cos(const Self& a) { return apply(mpfr_cos, a); }
  friend Self asin(const Self& a) { return apply(mpfr_asin, a); }
  friend Self acos(const Self& a) { return apply(mpfr_acos, a); }
  friend Self atan2(const Self& y, const Self& x) { return apply(mpfr_atan2, y, x); }
  friend Self min(const Self& a, const Self& b) { return (b < a ? b : a).as_read(); }
  friend Self max(const Self& a, const Self& b) { return (a < b ? b : a).as_read(); }
  friend Self select(bool condition, const Self& if_true, const Self& if_false) {
    return condition ? if_true : if_false;
  }
  friend bool is_finite(const Self& a) { return a.value_.is_finite(); }
  friend std::partial_ordering operator<=>(const Self& a, const Self& b) {
    return format().flushes ? a.as_read().value_ <=> b.as_read().value_ : a.value_ <=> b.value_;
  }
  friend bool operator==(const Self& a, const Self& b) { return std::is_eq(a <=> b); }

private:
  static Self holding(Real value) {
    Self result;
    result.value_ = std::move(value);
    return result;
  }

  template <class Operation, class... Operands>
  static Self apply(Operation operation, const Operands&... operands) {
    return holding(rounded(format(), operation, operands.value_...));
  }

  [[nodiscard]] Self as_read() const { return holding(flushed(value_, format())); }

  Real value_;
};

using SoftFloat = BasicSoftFloat<false>;

} // namespace ulpgauge
