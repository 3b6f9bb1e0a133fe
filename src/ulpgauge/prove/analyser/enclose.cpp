// The forward pass: each node's values, and a bound on the error that it adds.
//
// By induction the operands' intervals hold their exact and their computed values. The operation on
// the intervals then holds the exact result and the computed one before rounding, and rounding is
// monotone.
#include "ulpgauge/prove/analyser/error_graph.hpp"

namespace ulpgauge::analyser {
namespace {

NodeBounds blocked(Obstacle obstacle) { return {.obstacle = obstacle}; }

DoubleInterval truth(bool always, bool never) { return {always ? 1.0 : 0.0, never ? 0.0 : 1.0}; }

bool is_sum(Op op) { return op == Op::add || op == Op::sub; }

/// Sterbenz: a - b is exact if neither is more than twice the other. If a doubling overflows, the
/// comparison that it is in holds anyway.
bool cancels_exactly(DoubleInterval a, DoubleInterval b) {
  if (a.hi < 0) {
    a = -a;
    b = -b;
  }
  return a.lo > 0 && a.hi <= 2 * b.lo && b.hi <= 2 * a.lo;
}

} // namespace

void ErrorGraph::enclose(std::span<const DoubleInterval> box) {
  for (std::size_t n = 0; n < steps_.size(); ++n) {
    const Step& step = steps_[n];
    if (step.op == Op::input) {
      const DoubleInterval value = box[step.index];
      bounds_[n] = {.value = value, .quantum = binades(step).quantum(value), .error_free = true};
    } else if (step.op != Op::constant) {
      bounds_[n] = step.op == Op::select ? choose(step) : operate(step);
    }
  }
}

NodeBounds ErrorGraph::operate(const Step& step) const {
  bool exact_operands = true;
  for (std::size_t k = 0; k < arity(step.op); ++k) {
    if (operand(step, k).obstacle != Obstacle::none) {
      return blocked(operand(step, k).obstacle);
    }
    exact_operands = exact_operands && operand(step, k).error_free;
  }
  NodeBounds bounds = unrounded(step);
  if (bounds.obstacle != Obstacle::none) {
    return bounds;
  }
  if (!bounds.value.is_finite()) {
    return blocked(Obstacle::overflow);
  }
  if (bounds.is_total && !exact_operands) {
    // There is no finite slope, but the exact and the computed value lie in one interval.
    bounds.local_error = in_units(bounds.value.width());
  }
  if (step.scaled) {
    round_scaled(step, bounds);
  } else if (step.rounds) {
    round(step, bounds);
  }
  bounds.error_free = bounds.local_error == 0 && (exact_operands || bounds.is_total);
  return bounds;
}

/// The value and the quantum before rounding.
NodeBounds ErrorGraph::unrounded(const Step& step) const {
  const NodeBounds& first = operand(step, 0);
  const NodeBounds& second = operand(step, 1);
  const DoubleInterval a = first.value;
  const DoubleInterval b = second.value;
  const int common_quantum = std::min(first.quantum, second.quantum);
  const int product_quantum =
      std::clamp(first.quantum + second.quantum, -coarsest_quantum, coarsest_quantum);
  const auto product = [&] { return step.operands[0] == step.operands[1] ? square(a) : a * b; };
  const auto condition = [](DoubleInterval value) {
    return NodeBounds{.value = value, .quantum = 0, .is_total = true};
  };
  switch (step.op) {
  case Op::convert: return {.value = a, .quantum = first.quantum};
  case Op::neg: return {.value = -a, .quantum = first.quantum};
  case Op::abs: return {.value = abs(a), .quantum = first.quantum};
  case Op::add: return {.value = a + b, .quantum = common_quantum};
  case Op::sub: return {.value = a - b, .quantum = common_quantum};
  case Op::min: return {.value = min(a, b), .quantum = common_quantum};
  case Op::max: return {.value = max(a, b), .quantum = common_quantum};
  case Op::mul: return {.value = product(), .quantum = product_quantum};
  case Op::fma: {
    const NodeBounds& third = operand(step, 2);
    const DoubleInterval term = product();
    return term.is_finite() ? NodeBounds{.value = term + third.value,
                                         .quantum = std::min(product_quantum, third.quantum)}
                            : blocked(Obstacle::overflow);
  }
  case Op::div: return b.contains_zero() ? blocked(Obstacle::division_by_zero) : NodeBounds{a / b};
  case Op::sqrt:
    return a.lo < 0 ? blocked(Obstacle::negative_root)
                    : NodeBounds{.value = sqrt(a), .is_total = a.lo == 0};
  case Op::ulp_base: {
    const auto unit = [&](double x) {
      return power_of_two_up(std::max(exponent_of(x), format_.emin));
    };
    return {.value = {unit(a.mignitude()), unit(a.magnitude())}, .is_total = true};
  }
  case Op::is_finite: return condition({1, 1});
  case Op::less: return condition(truth(a.hi < b.lo, a.lo >= b.hi));
  case Op::less_equal: return condition(truth(a.hi <= b.lo, a.lo > b.hi));
  case Op::equal: return condition(truth(a.hi == b.lo && a.lo == b.hi, a.hi < b.lo || b.hi < a.lo));
  default: return blocked(Obstacle::elementary_function);
  }
}

NodeBounds ErrorGraph::choose(const Step& step) const {
  const NodeBounds& condition = operand(step, 0);
  if (condition.obstacle != Obstacle::none) {
    return blocked(condition.obstacle);
  }
  // The condition's interval holds both its values, so if it decides, it decides for both runs.
  const NodeBounds& a = operand(step, condition.value.is_zero() ? 2 : 1);
  const NodeBounds& b = operand(step, condition.value.contains_zero() ? 2 : 1);
  if (a.obstacle != Obstacle::none || b.obstacle != Obstacle::none) {
    return blocked(std::max(a.obstacle, b.obstacle));
  }
  // Where rounding flips the branch, the error is that of the arm taken plus the exact arms' gap.
  const bool may_flip = &a != &b && !condition.error_free;
  const double gap = std::max(add_up(a.value.hi, -b.value.lo), add_up(b.value.hi, -a.value.lo));
  const double local_error = may_flip ? in_units(gap) : 0;
  return {.value = hull(a.value, b.value),
          .local_error = local_error,
          .underflow_error = std::max(a.underflow_error, b.underflow_error),
          .quantum = std::min(a.quantum, b.quantum),
          .error_free = local_error == 0 && a.error_free && b.error_free};
}

double ErrorGraph::in_units(double error) const {
  return error == 0 ? 0 : mul_up(error, power_of_two_up(format_.precision));
}

/// The operand of a product, or the divisor, that is a power of two, if there is one. The interval
/// of a scaled operand does not tell its true size.
const NodeBounds* ErrorGraph::binary_factor(const Step& step) const {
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

double ErrorGraph::rounding_error(const Step& step, const NodeBounds& bounds) const {
  const Binades& format = binades(step);
  if (bounds.value.is_zero() || format.holds(bounds.value, bounds.quantum)) {
    return 0;
  }
  // The rules below need operands that are numbers of the step's format.
  if (!step.operands_fit) {
    return format.half_ulp(bounds.value);
  }
  if (step.op == Op::convert) {
    return 0;
  }
  if (const NodeBounds* factor = binary_factor(step)) {
    // Only the exponent changes, so bits are lost only on the way down into the subnormals.
    const double size = factor->value.magnitude();
    return (step.op == Op::mul ? size >= 1 : size <= 1) ? 0 : format.underflow(bounds.value);
  }
  const double half_ulp = format.half_ulp(bounds.value);
  if (!is_sum(step.op)) {
    return half_ulp;
  }
  const DoubleInterval a = operand(step, 0).value;
  const DoubleInterval b = operand(step, 1).value;
  if (cancels_exactly(a, step.op == Op::sub ? b : -b)) {
    return 0;
  }
  // Either term is a candidate for the rounded sum, so the error is no more than the other.
  return std::min(half_ulp, in_units(std::min(a.magnitude(), b.magnitude())));
}

void ErrorGraph::round(const Step& step, NodeBounds& bounds) const {
  const Binades& format = binades(step);
  if (bounds.value.magnitude() > format.largest()) {
    bounds.obstacle = Obstacle::overflow;
    return;
  }
  bounds.local_error = add_up(bounds.local_error, rounding_error(step, bounds));
  bounds.value = format.with_roundings(bounds.value);
  if (!bounds.value.is_finite()) {
    bounds.obstacle = Obstacle::overflow;
  }
  // A multiple of 2^g either stays, or rounds to a multiple of a larger ulp.
  bounds.quantum = std::max(bounds.quantum, format.quantum(bounds.value));
}

/// The model of scaling.hpp: a relative error of at most u, and underflow error from products and
/// quotients.
void ErrorGraph::round_scaled(const Step& step, NodeBounds& bounds) const {
  for (std::size_t k = 0; k < arity(step.op); ++k) {
    if (const double underflow_error = operand(step, k).underflow_error; underflow_error > 0) {
      const DoubleInterval factor = slope(step, bounds.value, k);
      bounds.underflow_error =
          factor.is_finite()
              ? add_up(bounds.underflow_error, mul_up(factor.magnitude(), underflow_error))
              : infinity;
    }
  }
  // The interval of a scaled operand does not tell whether it is zero in the actual run.
  const auto is_zero = [&](std::size_t k) {
    return operand(step, k).value.is_zero() && !steps_[step.operands[k]].scaled;
  };
  const bool has_zero = arity(step.op) == 2 && (is_zero(0) || is_zero(1));
  const bool rounds = step.rounds && !has_zero;
  if (rounds && binary_factor(step) == nullptr) {
    const double u = power_of_two_up(-std::min(format_.precision, 53));
    bounds.local_error = bounds.value.magnitude();
    bounds.value = bounds.value * DoubleInterval{1 - u, add_up(1, u)};
    bounds.underflow_error = mul_up(bounds.underflow_error, add_up(1, u));
  }
  if (rounds && !is_sum(step.op)) {
    bounds.underflow_error = add_up(bounds.underflow_error, 1);
  }
  // At its true scale the value is at most reach times the interval, plus the underflow error.
  const double room = binades(step).largest() / 4;
  if (!bounds.value.is_finite() || !(bounds.value.magnitude() * reach_ <= room) ||
      !(bounds.underflow_error * power_of_two_up(format_.emin) <= room)) {
    bounds.obstacle = Obstacle::overflow;
  }
}

} // namespace ulpgauge::analyser
