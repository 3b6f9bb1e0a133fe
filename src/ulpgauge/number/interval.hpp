// Interval: the reference scalar, Boost.Interval over MPFR with directed rounding.
//
// Guaranteed: a result contains the exact value at every point of the operands where there is
// one. Endpoints are rounded outward at the thread's precision, and an exact result stays a point.
#pragma once

#include <cstdint>

#include <boost/numeric/interval/interval.hpp>

#include "ulpgauge/number/real.hpp"

namespace ulpgauge {

/// Sets the precision of Interval's results, for this thread and while the scope lives.
/// Outside any scope it is 128 bits.
class PrecisionScope {
public:
  explicit PrecisionScope(int bits);
  ~PrecisionScope();
  PrecisionScope(const PrecisionScope&) = delete;
  PrecisionScope& operator=(const PrecisionScope&) = delete;

  static int current();

private:
  int outer_;
};

/// Whether a value exists: a quotient by an interval around zero, for one, is `uncertain`.
/// Ordered so that an operation takes the largest of its operands'.
enum class Existence : std::uint8_t { certain, uncertain, none };

/// The outcome of comparing intervals. It has no conversion to bool, since an `if` would take its
/// second branch where the comparison is only undecided: use `select`, or `certainly`.
struct Truth {
  bool may_hold = false;
  bool may_fail = false;
  Existence existence = Existence::certain;
};

/// False where the condition fails, and also where it is undecided or has no value.
constexpr bool certainly(const Truth& condition) {
  return !condition.may_fail && condition.existence == Existence::certain;
}

Truth operator!(const Truth& a);
Truth operator&&(const Truth& a, const Truth& b);
Truth operator||(const Truth& a, const Truth& b);

namespace detail {

struct DirectedRounding;

struct EmptyIsNan {
  static Real pos_inf();
  static Real neg_inf();
  static Real nan();
  static Real empty_lower() { return nan(); }
  static Real empty_upper() { return nan(); }
  static bool is_nan(const Real& x) { return x.is_nan(); }
  static bool is_empty(const Real& lower, const Real& /*upper*/) { return lower.is_nan(); }
};

struct MpfrPolicies {
  using rounding = DirectedRounding;
  using checking = EmptyIsNan;
};

} // namespace detail

class Interval {
public:
  using Wide = Interval;
  using Bounds = boost::numeric::interval<Real, detail::MpfrPolicies>;

  /// Zero.
  Interval();
  Interval(double point); // NOLINT(*-explicit-*)
  /// Exact at any precision. An infinity or a NaN is no real number, and gives `undefined()`.
  explicit Interval(const Real& point);
  /// An infinite end means unbounded. Requires lower <= upper.
  Interval(const Real& lower, const Real& upper);
  Interval(Bounds bounds, Existence existence);

  static Interval undefined();
  /// Nothing is known, not even that there is a value.
  static Interval unknown();
  /// Of the thread's FormatScope.
  static Interval eps();
  static Interval tiny();
  static Interval pi();

  /// Both are NaN where the existence is `none`.
  [[nodiscard]] const Real& lower() const { return bounds_.lower(); }
  [[nodiscard]] const Real& upper() const { return bounds_.upper(); }
  [[nodiscard]] const Bounds& bounds() const { return bounds_; }
  [[nodiscard]] Existence existence() const { return existence_; }

  /// Whether the value certainly exists and both ends are finite.
  [[nodiscard]] bool is_bounded() const;
  [[nodiscard]] bool is_point() const { return lower() == upper(); }
  [[nodiscard]] bool contains(const Real& x) const { return lower() <= x && x <= upper(); }
  /// Rounded up.
  [[nodiscard]] Real width() const;
  /// A point near the centre, at the thread's precision.
  [[nodiscard]] Real midpoint() const;
  /// The largest absolute value.
  [[nodiscard]] Real magnitude() const;
  /// The midpoint, for messages.
  explicit operator double() const { return midpoint().to_double(); }

private:
  Bounds bounds_;
  Existence existence_ = Existence::certain;
};

Interval operator-(const Interval& a);
Interval operator+(const Interval& a, const Interval& b);
Interval operator-(const Interval& a, const Interval& b);
/// An object times itself is a square, and never negative.
Interval operator*(const Interval& a, const Interval& b);
Interval operator/(const Interval& a, const Interval& b);
Interval fma(const Interval& a, const Interval& b, const Interval& c);
Interval square(const Interval& a);
Interval sqrt(const Interval& a);
Interval abs(const Interval& a);
Interval min(const Interval& a, const Interval& b);
Interval max(const Interval& a, const Interval& b);
/// Contains both; it exists for certain only if both do.
Interval hull(const Interval& a, const Interval& b);

Interval sin(const Interval& a);
Interval cos(const Interval& a);
Interval asin(const Interval& a);
Interval acos(const Interval& a);
/// In (-pi, pi]; it has no value at the origin.
Interval atan2(const Interval& y, const Interval& x);

Truth operator<(const Interval& a, const Interval& b);
Truth operator<=(const Interval& a, const Interval& b);
Truth operator>(const Interval& a, const Interval& b);
Truth operator>=(const Interval& a, const Interval& b);
Truth operator==(const Interval& a, const Interval& b);
Truth operator!=(const Interval& a, const Interval& b);
/// Real numbers do not overflow, so this holds wherever there is a value.
Truth is_finite(const Interval& a);

/// The arm that the condition picks, whatever the other is; the hull if it cannot be decided.
Interval select(const Truth& condition, const Interval& if_true, const Interval& if_false);

} // namespace ulpgauge
