// The forward pass: each node's values, and a bound on the error that it adds.
//
// By induction the operands' spans hold their exact and their computed values. The operation on the
// spans then holds the exact result and the computed one before rounding, and rounding is monotone.
#include "ulpgauge/prove/analyser/circuit.hpp"

namespace ulpgauge::analyser {
namespace {

Fact blocked(Obstacle obstacle) { return {.obstacle = obstacle}; }

Span truth(bool always, bool never) { return {always ? 1.0 : 0.0, never ? 0.0 : 1.0}; }

bool is_sum(Op op) { return op == Op::add || op == Op::sub; }

/// Whether the result is an operand, up to its sign, or a truth value.
bool never_rounds(Op op) {
  return !is_sum(op) && op != Op::mul && op != Op::div && op != Op::fma && op != Op::sqrt &&
         op != Op::convert;
}

/// Sterbenz: a - b is exact if neither is more than twice the other. If a doubling overflows, the
/// comparison that it is in holds anyway.
bool cancels_exactly(Span a, Span b) {
  if (a.hi < 0) {
    a = -a;
    b = -b;
  }
  return a.lo > 0 && a.hi <= 2 * b.lo && b.hi <= 2 * a.lo;
}

} // namespace

void Circuit::enclose(std::span<const Span> box) {
  for (std::size_t n = 0; n < steps_.size(); ++n) {
    const Step& step = steps_[n];
    if (step.op == Op::input) {
      const Span value = box[step.index];
      facts_[n] = {.value = value, .grain = binades(step).grain(value), .faithful = true};
    } else if (step.op != Op::constant) {
      facts_[n] = step.op == Op::select ? choose(step) : operate(step);
    }
  }
}

Fact Circuit::operate(const Step& step) const {
  bool same_operands = true;
  for (std::size_t k = 0; k < arity(step.op); ++k) {
    if (operand(step, k).obstacle != Obstacle::none) {
      return blocked(operand(step, k).obstacle);
    }
    same_operands = same_operands && operand(step, k).faithful;
  }
  Fact fact = unrounded(step);
  if (fact.obstacle != Obstacle::none) {
    return fact;
  }
  if (!fact.value.is_finite()) {
    return blocked(Obstacle::overflow);
  }
  if (fact.cut && !same_operands) {
    // No slope is to be had, but the exact and the computed value lie in one span.
    fact.slack = in_units(fact.value.width());
  }
  if (step.scaled) {
    round_scaled(step, fact);
  } else if (step.rounding != Rounding::exact && !never_rounds(step.op)) {
    round(step, fact);
  }
  fact.faithful = fact.slack == 0 && (same_operands || fact.cut);
  return fact;
}

/// The value and the grain before rounding.
Fact Circuit::unrounded(const Step& step) const {
  const Fact& first = operand(step, 0);
  const Fact& second = operand(step, 1);
  const Span a = first.value;
  const Span b = second.value;
  const int common_grain = std::min(first.grain, second.grain);
  const int product_grain = std::clamp(first.grain + second.grain, -coarsest_grain, coarsest_grain);
  const auto product = [&] { return step.operands[0] == step.operands[1] ? square(a) : a * b; };
  const auto condition = [](Span value) { return Fact{.value = value, .grain = 0, .cut = true}; };
  switch (step.op) {
  case Op::convert: return {.value = a, .grain = first.grain};
  case Op::neg: return {.value = -a, .grain = first.grain};
  case Op::abs: return {.value = abs(a), .grain = first.grain};
  case Op::add: return {.value = a + b, .grain = common_grain};
  case Op::sub: return {.value = a - b, .grain = common_grain};
  case Op::min: return {.value = min(a, b), .grain = common_grain};
  case Op::max: return {.value = max(a, b), .grain = common_grain};
  case Op::mul: return {.value = product(), .grain = product_grain};
  case Op::fma: {
    const Fact& third = operand(step, 2);
    const Span term = product();
    return term.is_finite()
               ? Fact{.value = term + third.value, .grain = std::min(product_grain, third.grain)}
               : blocked(Obstacle::overflow);
  }
  case Op::div: return b.contains_zero() ? blocked(Obstacle::division_by_zero) : Fact{a / b};
  case Op::sqrt:
    return a.lo < 0 ? blocked(Obstacle::negative_root) : Fact{.value = sqrt(a), .cut = a.lo == 0};
  case Op::ulp_base: {
    const auto unit = [&](double x) {
      return power_of_two_up(std::max(exponent_of(x), format_.emin));
    };
    return {.value = {unit(a.mignitude()), unit(a.magnitude())}, .cut = true};
  }
  case Op::is_finite: return condition({1, 1});
  case Op::less: return condition(truth(a.hi < b.lo, a.lo >= b.hi));
  case Op::less_equal: return condition(truth(a.hi <= b.lo, a.lo > b.hi));
  case Op::equal: return condition(truth(a.hi == b.lo && a.lo == b.hi, a.hi < b.lo || b.hi < a.lo));
  default: return blocked(Obstacle::elementary_function);
  }
}

Fact Circuit::choose(const Step& step) const {
  const Fact& condition = operand(step, 0);
  if (condition.obstacle != Obstacle::none) {
    return blocked(condition.obstacle);
  }
  // The condition's span holds both its values, so if it decides, it decides for both runs.
  const Fact& a = operand(step, condition.value.is_zero() ? 2 : 1);
  const Fact& b = operand(step, condition.value.contains_zero() ? 2 : 1);
  if (a.obstacle != Obstacle::none || b.obstacle != Obstacle::none) {
    return blocked(std::max(a.obstacle, b.obstacle));
  }
  // Where rounding flips the branch, the error is that of the arm taken plus the exact arms' gap.
  const bool may_flip = &a != &b && !condition.faithful;
  const double gap = std::max(add_up(a.value.hi, -b.value.lo), add_up(b.value.hi, -a.value.lo));
  const double slack = may_flip ? in_units(gap) : 0;
  return {.value = hull(a.value, b.value),
          .slack = slack,
          .dust = std::max(a.dust, b.dust),
          .grain = std::min(a.grain, b.grain),
          .faithful = slack == 0 && a.faithful && b.faithful};
}

double Circuit::in_units(double error) const {
  return error == 0 ? 0 : mul_up(error, power_of_two_up(format_.precision));
}

/// The operand of a product, or the divisor, that is a power of two, if there is one. The span of a
/// scaled operand does not tell its true size.
const Fact* Circuit::binary_factor(const Step& step) const {
  if (step.op != Op::mul && step.op != Op::div) {
    return nullptr;
  }
  for (std::size_t k = step.op == Op::mul ? 0 : 1; k < 2; ++k) {
    if (is_power_of_two(operand(step, k).value) && !steps_[step.operands[k]].scaled) {
      return &operand(step, k);
    }
  }
  return nullptr;
}

/// The operands are numbers of the step's format, except under `convert`.
double Circuit::rounding_error(const Step& step, const Fact& fact) const {
  const Binades& format = binades(step);
  if (fact.value.is_zero() || format.holds(fact.value, fact.grain)) {
    return 0;
  }
  if (step.op == Op::convert && steps_[step.operands[0]].rounding < step.rounding) {
    return 0;
  }
  if (const Fact* factor = binary_factor(step)) {
    // Only the exponent changes, so bits are lost only on the way down into the subnormals.
    const double size = factor->value.magnitude();
    return (step.op == Op::mul ? size >= 1 : size <= 1) ? 0 : format.underflow(fact.value);
  }
  const double half_ulp = format.half_ulp(fact.value);
  if (!is_sum(step.op)) {
    return half_ulp;
  }
  const Span a = operand(step, 0).value;
  const Span b = operand(step, 1).value;
  if (cancels_exactly(a, step.op == Op::sub ? b : -b)) {
    return 0;
  }
  // Either term is a candidate for the rounded sum, so the error is no more than the other.
  return std::min(half_ulp, in_units(std::min(a.magnitude(), b.magnitude())));
}

void Circuit::round(const Step& step, Fact& fact) const {
  const Binades& format = binades(step);
  if (fact.value.magnitude() > format.largest()) {
    fact.obstacle = Obstacle::overflow;
    return;
  }
  fact.slack = add_up(fact.slack, rounding_error(step, fact));
  fact.value = format.with_roundings(fact.value);
  // A multiple of 2^g either stays, or rounds to a multiple of a larger ulp.
  fact.grain = std::max(fact.grain, format.grain(fact.value));
}

/// The model of scaling.hpp: a relative error of at most u, and dust from products and quotients.
void Circuit::round_scaled(const Step& step, Fact& fact) const {
  for (std::size_t k = 0; k < arity(step.op); ++k) {
    if (const double dust = operand(step, k).dust; dust > 0) {
      const Span factor = slope(step, fact.value, k);
      fact.dust =
          factor.is_finite() ? add_up(fact.dust, mul_up(factor.magnitude(), dust)) : infinity;
    }
  }
  // The span of a scaled operand does not tell whether it is zero in the actual run.
  const auto is_zero = [&](std::size_t k) {
    return operand(step, k).value.is_zero() && !steps_[step.operands[k]].scaled;
  };
  const bool has_zero = arity(step.op) == 2 && (is_zero(0) || is_zero(1));
  const bool rounds = !never_rounds(step.op) && !has_zero;
  if (rounds && binary_factor(step) == nullptr) {
    const double u = power_of_two_up(-std::min(format_.precision, 53));
    fact.slack = fact.value.magnitude();
    fact.value = fact.value * Span{1 - u, add_up(1, u)};
    fact.dust = mul_up(fact.dust, add_up(1, u));
  }
  if (rounds && !is_sum(step.op)) {
    fact.dust = add_up(fact.dust, 1);
  }
  // At its true scale the value is at most reach times the span, plus the dust.
  const double room = binades(step).largest() / 4;
  if (!fact.value.is_finite() || !(fact.value.magnitude() * reach_ <= room) ||
      !(fact.dust * power_of_two_up(format_.emin) <= room)) {
    fact.obstacle = Obstacle::overflow;
  }
}

} // namespace ulpgauge::analyser
