// Traced: a kernel scalar that writes down what is done to it. Its arithmetic and its functions
// are for users' templates; its nodes are the library's own business.
#pragma once

#include <cstddef>

#include "ulpgauge/tape/op.hpp"

namespace ulpgauge {
namespace detail {

/// Both write to the tape that this thread is tracing, and throw if there is none.
Node record(Op op, Rounding rounding, Node a = 0, Node b = 0, Node c = 0);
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

public:
  using Wide = BasicTraced<R == Rounding::exact ? Rounding::exact : Rounding::wide>;

  /// Zero.
  BasicTraced() : BasicTraced(0.0) {}
  BasicTraced(double value) // NOLINT(*-explicit-*)
      : node_(detail::record_constant(value, R)) {}
  template <Rounding Other>
  explicit BasicTraced(BasicTraced<Other> other) : node_(record(Op::convert, other.node())) {}

  static Self of(Node node) { return Self(node, nullptr); }
  static Self eps() { return of(record(Op::eps)); }
  static Self tiny() { return of(record(Op::tiny)); }
  static Self pi() { return of(record(Op::pi)); }

  [[nodiscard]] Node node() const { return node_; }

  friend Self operator+(Self a, Self b) { return apply(Op::add, a, b); }
  friend Self operator-(Self a, Self b) { return apply(Op::sub, a, b); }
  friend Self operator*(Self a, Self b) { return apply(Op::mul, a, b); }
  friend Self operator/(Self a, Self b) { return apply(Op::div, a, b); }
  friend Self operator-(Self a) { return apply(Op::neg, a); }
  Self& operator+=(Self b) { return *this = *this + b; }
  Self& operator-=(Self b) { return *this = *this - b; }
  Self& operator*=(Self b) { return *this = *this * b; }
  Self& operator/=(Self b) { return *this = *this / b; }

  friend Self fma(Self a, Self b, Self c) { return apply(Op::fma, a, b, c); }
  friend Self abs(Self a) { return apply(Op::abs, a); }
  friend Self sqrt(Self a) { return apply(Op::sqrt, a); }
  friend Self sin(Self a) { return apply(Op::sin, a); }
  friend Self cos(Self a) { return apply(Op::cos, a); }
  friend Self asin(Self a) { return apply(Op::asin, a); }
  friend Self acos(Self a) { return apply(Op::acos, a); }
  friend Self atan2(Self y, Self x) { return apply(Op::atan2, y, x); }
  friend Self exp(Self a) { return apply(Op::exp, a); }
  friend Self exp2(Self a) { return apply(Op::exp2, a); }
  friend Self expm1(Self a) { return apply(Op::expm1, a); }
  friend Self log(Self a) { return apply(Op::log, a); }
  friend Self log2(Self a) { return apply(Op::log2, a); }
  friend Self log10(Self a) { return apply(Op::log10, a); }
  friend Self log1p(Self a) { return apply(Op::log1p, a); }
  friend Self cbrt(Self a) { return apply(Op::cbrt, a); }
  friend Self tan(Self a) { return apply(Op::tan, a); }
  friend Self atan(Self a) { return apply(Op::atan, a); }
  friend Self sinh(Self a) { return apply(Op::sinh, a); }
  friend Self cosh(Self a) { return apply(Op::cosh, a); }
  friend Self tanh(Self a) { return apply(Op::tanh, a); }
  friend Self asinh(Self a) { return apply(Op::asinh, a); }
  friend Self acosh(Self a) { return apply(Op::acosh, a); }
  friend Self atanh(Self a) { return apply(Op::atanh, a); }
  friend Self erf(Self a) { return apply(Op::erf, a); }
  friend Self erfc(Self a) { return apply(Op::erfc, a); }
  friend Self floor(Self a) { return apply(Op::floor, a); }
  friend Self ceil(Self a) { return apply(Op::ceil, a); }
  friend Self trunc(Self a) { return apply(Op::trunc, a); }
  friend Self round(Self a) { return apply(Op::round, a); }
  friend Self nearbyint(Self a) { return apply(Op::nearbyint, a); }
  friend Self pow(Self a, Self b) { return apply(Op::pow, a, b); }
  friend Self hypot(Self a, Self b) { return apply(Op::hypot, a, b); }
  friend Self fmod(Self a, Self b) { return apply(Op::fmod, a, b); }
  friend Self remainder(Self a, Self b) { return apply(Op::remainder, a, b); }
  friend Self copysign(Self a, Self b) { return apply(Op::copysign, a, b); }
  friend Self fdim(Self a, Self b) { return apply(Op::fdim, a, b); }
  friend Self ldexp(Self a, int exponent) {
    return apply(Op::ldexp, a, BasicTraced<Rounding::wide>(exponent));
  }
  friend Self fabs(Self a) { return abs(a); }
  friend Self min(Self a, Self b) { return apply(Op::min, a, b); }
  friend Self max(Self a, Self b) { return apply(Op::max, a, b); }
  friend Self select(Condition condition, Self if_true, Self if_false) {
    return of(record(Op::select, condition.node, if_true.node_, if_false.node_));
  }

  friend Condition is_finite(Self a) { return {apply(Op::is_finite, a).node_}; }
  friend Condition operator<(Self a, Self b) { return {apply(Op::less, a, b).node_}; }
  friend Condition operator<=(Self a, Self b) { return {apply(Op::less_equal, a, b).node_}; }
  friend Condition operator>(Self a, Self b) { return b < a; }
  friend Condition operator>=(Self a, Self b) { return b <= a; }
  friend Condition operator==(Self a, Self b) { return {apply(Op::equal, a, b).node_}; }
  friend Condition operator!=(Self a, Self b) { return !(a == b); }

private:
  BasicTraced(Node node, std::nullptr_t /*tag*/) : node_(node) {}

  template <class... Nodes> static Node record(Op op, Nodes... operands) {
    return detail::record(op, R, operands...);
  }
  template <class... Operands> static Self apply(Op op, Operands... operands) {
    return of(record(op, operands.node()...));
  }

  Node node_;
};

/// Rounds to the subject's format.
using Traced = BasicTraced<Rounding::subject>;
/// Does not round.
using TracedExact = BasicTraced<Rounding::exact>;

} // namespace ulpgauge
