// Traced: a kernel scalar that writes down what is done to it. Its arithmetic and its functions
// are for users' templates; its nodes are the library's own business.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "ulpgauge/tape/op.hpp"

namespace ulpgauge {
namespace detail {

/// A line of the code that is traced; line 0 if it is not known.
struct SourceLine {
  const char* file = "";
  std::uint32_t line = 0;

  /// As a default argument, the line of the call. std::source_location would shut out clang 14.
  static constexpr SourceLine current(const char* file = __builtin_FILE(),
                                      std::uint32_t line = __builtin_LINE()) {
    return {file, line};
  }
};

/// An operand that knows where it was written. An operator can have no default argument, but the
/// conversion of its operand can.
template <class T> struct Located {
  Located(T given, SourceLine at = SourceLine::current()) // NOLINT(*-explicit-*)
      : value(given), where(at) {}
  template <class Other>
    requires std::is_convertible_v<const Other&, T>
  Located(const Other& given, SourceLine at = SourceLine::current()) // NOLINT(*-explicit-*)
      : value(given), where(at) {}

  T value;
  SourceLine where;
};

/// Both write to the tape that this thread is tracing, and throw if there is none.
Node record(SourceLine where, Op op, Rounding rounding, Node a = 0, Node b = 0, Node c = 0);
Node record_constant(double value, Rounding rounding);

} // namespace detail

/// A traced comparison. It has no conversion to bool, so a kernel that branches on it with `if`
/// fails to compile; `select` is the way.
struct TracedCondition {
  Node node;
};

TracedCondition operator!(TracedCondition a);
TracedCondition operator&&(TracedCondition a, TracedCondition b);
TracedCondition operator||(TracedCondition a, TracedCondition b);

template <Rounding R> class BasicTraced {
  using Self = BasicTraced;
  using Condition = TracedCondition;
  using Line = detail::SourceLine;
  using Operand = detail::Located<Self>;

public:
  using Wide = BasicTraced<R == Rounding::exact ? Rounding::exact : Rounding::wide>;

  /// Zero.
  BasicTraced() : BasicTraced(0.0) {}
  BasicTraced(double value) // NOLINT(*-explicit-*)
      : node_(detail::record_constant(value, R)) {}
  template <Rounding Other>
  explicit BasicTraced(BasicTraced<Other> other, Line at = Line::current())
      : node_(apply(at, Op::convert, other).node_) {}

  static Self of(Node node) { return Self(node, nullptr); }
  static Self eps() { return apply({}, Op::eps); }
  static Self tiny() { return apply({}, Op::tiny); }
  static Self pi() { return apply({}, Op::pi); }

  [[nodiscard]] Node node() const { return node_; }

  friend Self operator+(Self a, Operand b) { return apply(b.where, Op::add, a, b.value); }
  friend Self operator-(Self a, Operand b) { return apply(b.where, Op::sub, a, b.value); }
  friend Self operator*(Self a, Operand b) { return apply(b.where, Op::mul, a, b.value); }
  friend Self operator/(Self a, Operand b) { return apply(b.where, Op::div, a, b.value); }
  friend Self operator-(Self a) { return apply({}, Op::neg, a); }
  Self& operator+=(Operand b) { return *this = *this + b; }
  Self& operator-=(Operand b) { return *this = *this - b; }
  Self& operator*=(Operand b) { return *this = *this * b; }
  Self& operator/=(Operand b) { return *this = *this / b; }

  friend Self fma(Self a, Self b, Self c, Line at = Line::current()) {
    return apply(at, Op::fma, a, b, c);
  }
  friend Self abs(Self a) { return apply({}, Op::abs, a); }
  friend Self sqrt(Self a, Line at = Line::current()) { return apply(at, Op::sqrt, a); }
  friend Self sin(Self a, Line at = Line::current()) { return apply(at, Op::sin, a); }
  friend Self cos(Self a, Line at = Line::current()) { return apply(at, Op::cos, a); }
  friend Self asin(Self a, Line at = Line::current()) { return apply(at, Op::asin, a); }
  friend Self acos(Self a, Line at = Line::current()) { return apply(at, Op::acos, a); }
  friend Self atan2(Self y, Self x, Line at = Line::current()) {
    return apply(at, Op::atan2, y, x);
  }
  friend Self exp(Self a, Line at = Line::current()) { return apply(at, Op::exp, a); }
  friend Self exp2(Self a, Line at = Line::current()) { return apply(at, Op::exp2, a); }
  friend Self expm1(Self a, Line at = Line::current()) { return apply(at, Op::expm1, a); }
  friend Self log(Self a, Line at = Line::current()) { return apply(at, Op::log, a); }
  friend Self log2(Self a, Line at = Line::current()) { return apply(at, Op::log2, a); }
  friend Self log10(Self a, Line at = Line::current()) { return apply(at, Op::log10, a); }
  friend Self log1p(Self a, Line at = Line::current()) { return apply(at, Op::log1p, a); }
  friend Self cbrt(Self a, Line at = Line::current()) { return apply(at, Op::cbrt, a); }
  friend Self tan(Self a, Line at = Line::current()) { return apply(at, Op::tan, a); }
  friend Self atan(Self a, Line at = Line::current()) { return apply(at, Op::atan, a); }
  friend Self sinh(Self a, Line at = Line::current()) { return apply(at, Op::sinh, a); }
  friend Self cosh(Self a, Line at = Line::current()) { return apply(at, Op::cosh, a); }
  friend Self tanh(Self a, Line at = Line::current()) { return apply(at, Op::tanh, a); }
  friend Self asinh(Self a, Line at = Line::current()) { return apply(at, Op::asinh, a); }
  friend Self acosh(Self a, Line at = Line::current()) { return apply(at, Op::acosh, a); }
  friend Self atanh(Self a, Line at = Line::current()) { return apply(at, Op::atanh, a); }
  friend Self erf(Self a, Line at = Line::current()) { return apply(at, Op::erf, a); }
  friend Self erfc(Self a, Line at = Line::current()) { return apply(at, Op::erfc, a); }
  friend Self floor(Self a, Line at = Line::current()) { return apply(at, Op::floor, a); }
  friend Self ceil(Self a, Line at = Line::current()) { return apply(at, Op::ceil, a); }
  friend Self trunc(Self a, Line at = Line::current()) { return apply(at, Op::trunc, a); }
  friend Self round(Self a, Line at = Line::current()) { return apply(at, Op::round, a); }
  friend Self nearbyint(Self a, Line at = Line::current()) { return apply(at, Op::nearbyint, a); }
  friend Self pow(Self a, Self b, Line at = Line::current()) { return apply(at, Op::pow, a, b); }
  friend Self hypot(Self a, Self b, Line at = Line::current()) {
    return apply(at, Op::hypot, a, b);
  }
  friend Self fmod(Self a, Self b, Line at = Line::current()) { return apply(at, Op::fmod, a, b); }
  friend Self remainder(Self a, Self b, Line at = Line::current()) {
    return apply(at, Op::remainder, a, b);
  }
  friend Self copysign(Self a, Self b, Line at = Line::current()) {
    return apply(at, Op::copysign, a, b);
  }
  friend Self fdim(Self a, Self b, Line at = Line::current()) { return apply(at, Op::fdim, a, b); }
  friend Self ldexp(Self a, int exponent, Line at = Line::current()) {
    return apply(at, Op::ldexp, a, BasicTraced<Rounding::wide>(exponent));
  }
  friend Self fabs(Self a) { return abs(a); }
  friend Self min(Self a, Self b) { return apply({}, Op::min, a, b); }
  friend Self max(Self a, Self b) { return apply({}, Op::max, a, b); }
  friend Self select(Condition condition, Self if_true, Self if_false) {
    return of(detail::record({}, Op::select, R, condition.node, if_true.node_, if_false.node_));
  }

  friend Condition is_finite(Self a, Line at = Line::current()) {
    return {apply(at, Op::is_finite, a).node_};
  }
  friend Condition operator<(Operand a, Operand b) { return compare(Op::less, a, b); }
  friend Condition operator<=(Operand a, Operand b) { return compare(Op::less_equal, a, b); }
  friend Condition operator>(Operand a, Operand b) { return compare(Op::less, b, a); }
  friend Condition operator>=(Operand a, Operand b) { return compare(Op::less_equal, b, a); }
  friend Condition operator==(Operand a, Operand b) { return compare(Op::equal, a, b); }
  friend Condition operator!=(Operand a, Operand b) { return !compare(Op::equal, a, b); }

private:
  BasicTraced(Node node, std::nullptr_t /*tag*/) : node_(node) {}

  template <class... Operands> static Self apply(Line where, Op op, Operands... operands) {
    return of(detail::record(where, op, R, operands.node()...));
  }
  static Condition compare(Op op, Operand a, Operand b) {
    return {apply(b.where, op, a.value, b.value).node_};
  }

  Node node_;
};

/// Rounds to the subject's format.
using Traced = BasicTraced<Rounding::subject>;
/// Does not round.
using TracedExact = BasicTraced<Rounding::exact>;

} // namespace ulpgauge
