// The rule for any row of the table of operations that has no rule of its own.
//
// The box of the operands' intervals holds both the exact and the computed operands. Go from the
// first to the second, moving one operand at a time; an operand without error does not move. If the
// function has a value throughout the box and no jump lies on the way, then by the mean value
// theorem each move adds that operand's error times a derivative somewhere in the box. Otherwise,
// and where a derivative is unbounded, the two results still lie in one interval, whose width
// bounds the error.
#include "ulpgauge/prove/analyser/error_graph.hpp"
#include "ulpgauge/tape/operations.hpp"

namespace ulpgauge::analyser {

Functions::Operands ErrorGraph::operand_values(const Step& step) const {
  Functions::Operands values{};
  for (std::size_t k = 0; k < arity(step.op); ++k) {
    values[k] = operand(step, k).value;
  }
  return values;
}

/// Empty unless a jump may lie on the way, for which an operand must move that decides where the
/// jumps are. A computed -0 counts as having moved to just below zero, since copysign and atan2
/// take it so. No function of one operand does, and none that has no value there.
std::optional<DoubleInterval> ErrorGraph::values_across_jump(const Step& step,
                                                             const Functions::Operands& in) const {
  Functions& functions = context_->functions;
  bool moves = false;
  bool may_be_minus_zero = false;
  Functions::Operands below = in;
  for (std::size_t k = 0; k < arity(step.op); ++k) {
    if (!functions.jump_depends_on(step.op, k)) {
      continue;
    }
    moves = moves || !operand(step, k).error_free;
    if (step.rounds && arity(step.op) > 1 && in[k].contains_zero()) {
      may_be_minus_zero = true;
      below[k].lo = std::min(in[k].lo, -std::numeric_limits<double>::denorm_min());
    }
  }
  if (!(moves || may_be_minus_zero) || !functions.may_jump(step.op, in)) {
    return {};
  }
  const auto values = functions.value(step.op, below);
  return values || !moves ? values : functions.value(step.op, in);
}

/// The value and the quantum before rounding.
NodeBounds ErrorGraph::by_table(const Step& step) const {
  const Op op = step.op;
  const auto derivatives = std::span(operation_of(op).derivatives).first(arity(op));
  if (std::ranges::any_of(derivatives, &std::string_view::empty)) {
    return blocked(Obstacle::no_derivative);
  }
  Functions& functions = context_->functions;
  const Functions::Operands in = operand_values(step);
  const auto value = functions.value(op, in);
  if (!value) {
    return blocked(Obstacle::outside_domain);
  }
  NodeBounds bounds{.value = *value, .quantum = quantum_by_table(step)};

  if (const auto both_sides = values_across_jump(step, in)) {
    if (flips_ == Flips::forbidden && !is_discrete(op)) {
      return blocked(Obstacle::flip);
    }
    bounds.value = hull(*value, *both_sides);
    bounds.local_error = bounds.value.is_finite() ? in_units(bounds.value.width()) : infinity;
    bounds.is_total = true;
  }
  for (std::size_t k = 0; k < arity(op) && !bounds.is_total; ++k) {
    bounds.is_total = !operand(step, k).error_free && !functions.derivative(op, k, in).is_finite();
  }
  return bounds;
}

/// Some results are whole numbers, or whole combinations of their operands.
int ErrorGraph::quantum_by_table(const Step& step) const {
  const int first = operand(step, 0).quantum;
  switch (step.op) {
  case Op::floor:
  case Op::ceil:
  case Op::trunc:
  case Op::round:
  case Op::nearbyint: return std::max(first, 0);
  case Op::copysign: return first;
  case Op::fmod:
  case Op::remainder:
  case Op::fdim: return std::min(first, operand(step, 1).quantum);
  default: return -coarsest_quantum;
  }
}

} // namespace ulpgauge::analyser
