// Correctly rounded arithmetic in any Format, on MPFR.
#pragma once

#include <compare>

#include "ulpgauge/number/format.hpp"
#include "ulpgauge/number/real.hpp"

namespace ulpgauge {

/// An MPFR operation, such as mpfr_add, rounded once to `format`.
template <class Operation, class... Operands>
Real rounded(const Format& format, Operation operation, const Operands&... operands) {
  Real result = Real::with_precision(format.precision);
  fit_range(result, operation(result.get(), operands.get()..., MPFR_RNDN), format);
  return result;
}

/// A kernel scalar in the format of the thread's FormatScope or, if `IsWide`, in its wide format.
template <bool IsWide> class BasicSoftFloat {
  using Self = BasicSoftFloat;

public:
  using Wide = BasicSoftFloat<true>;

  BasicSoftFloat() = default;
  BasicSoftFloat(double value) : value_(round_to(Real(value), format())) {} // NOLINT(*-explicit-*)
  explicit BasicSoftFloat(const Real& value) : value_(round_to(value, format())) {}
  template <bool Other>
  explicit BasicSoftFloat(const BasicSoftFloat<Other>& other) : BasicSoftFloat(other.value()) {}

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
  friend Self operator-(const Self& a) { return apply(mpfr_neg, a); }
  friend Self fma(const Self& a, const Self& b, const Self& c) { return apply(mpfr_fma, a, b, c); }
  friend Self abs(const Self& a) { return apply(mpfr_abs, a); }
  friend Self sqrt(const Self& a) { return apply(mpfr_sqrt, a); }
  friend Self sin(const Self& a) { return apply(mpfr_sin, a); }
  friend Self cos(const Self& a) { return apply(mpfr_cos, a); }
  friend Self asin(const Self& a) { return apply(mpfr_asin, a); }
  friend Self acos(const Self& a) { return apply(mpfr_acos, a); }
  friend Self atan2(const Self& y, const Self& x) { return apply(mpfr_atan2, y, x); }
  friend Self min(const Self& a, const Self& b) { return b < a ? b : a; }
  friend Self max(const Self& a, const Self& b) { return a < b ? b : a; }
  friend Self select(bool condition, const Self& if_true, const Self& if_false) {
    return condition ? if_true : if_false;
  }
  friend bool is_finite(const Self& a) { return a.value_.is_finite(); }
  friend std::partial_ordering operator<=>(const Self&, const Self&) = default;

private:
  template <class Operation, class... Operands>
  static Self apply(Operation operation, const Operands&... operands) {
    Self result;
    result.value_ = rounded(format(), operation, operands.value_...);
    return result;
  }

  Real value_;
};

using SoftFloat = BasicSoftFloat<false>;

} // namespace ulpgauge
