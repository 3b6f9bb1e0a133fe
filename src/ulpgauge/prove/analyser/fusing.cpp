// One bound for every choice of fused multiply-adds.
//
// A fused sum reads a product that has not been rounded. So the model lets every product that can
// reach a sum skip its rounding. Its interval holds the result before rounding anyway, and an error
// of zero is within its local error. What changes is this:
//
//  - Its value need not be a number of the format (NodeBounds::unrounded). It keeps the quantum of
//    the exact product, and no rule that needs such a number applies to it.
//  - One reader may see it rounded and another not. The tape also merges equal expressions, which a
//    compiler may fuse differently. So each node that depends on it stands for several computed
//    values, up to one for each path to the root (NodeBounds::has_twins). Their errors do not
//    cancel (error_form.cpp), and the product of two of them is no square (enclose.cpp).
//
// Compilers simplify before they fuse, and so find products and sums that the tape does not show.
#include "ulpgauge/prove/analyser/error_graph.hpp"
#include "ulpgauge/tape/operations.hpp"

namespace ulpgauge::analyser {

/// Whether operand k is a constant whose computed value may have this size.
bool ErrorGraph::has_constant(const Step& step, std::size_t k, double size) const {
  const DoubleInterval sizes = abs(operand(step, k).value);
  return steps_[step.operands[k]].op == Op::constant && sizes.lo <= size && size <= sizes.hi;
}

/// Whether a step may be compiled to its operand, with either sign: x * 1, x + 0, the arm of a
/// branch into which the sum is copied, or a conversion that narrows the product itself.
bool ErrorGraph::may_pass_on(const Step& step) const {
  switch (step.op) {
  case Op::convert:
  case Op::copysign: return true;
  case Op::add:
  case Op::sub: return has_constant(step, 0, 0) || has_constant(step, 1, 0);
  case Op::mul: return has_constant(step, 0, 1) || has_constant(step, 1, 1);
  case Op::div:
  case Op::pow: return has_constant(step, 1, 1);
  case Op::ldexp: return has_constant(step, 1, 0);
  default: return operation_of(step.op).result == Operation::representable;
  }
}

/// Whether a step may be compiled to a product, as x / 4 and pow(x, 2) are.
bool ErrorGraph::may_be_product(const Step& step) const {
  switch (step.op) {
  case Op::mul:
  case Op::ldexp: return true;
  case Op::div: {
    const DoubleInterval divisor = operand(step, 1).value;
    return has_constant(step, 1, power_of_two_up(exponent_of(divisor.magnitude())));
  }
  case Op::pow: return has_constant(step, 1, 2);
  case Op::fma: return has_constant(step, 2, 0);
  default: return false;
  }
}

void ErrorGraph::allow_fusing() {
  std::vector<bool> reaches_sum(steps_.size());
  std::vector<bool> is_read(steps_.size());
  for (std::size_t n = steps_.size(); n-- > 0;) {
    Step& step = steps_[n];
    const bool passes_on = reaches_sum[n] && may_pass_on(step);
    step.may_fuse = step.rounds && (passes_on || (reaches_sum[n] && may_be_product(step)));
    const bool may_be_sum =
        step.rounds && (is_sum(step.op) || (step.op == Op::fma && (has_constant(step, 0, 1) ||
                                                                   has_constant(step, 1, 1))));
    for (std::size_t k = 0; k < arity(step.op); ++k) {
      const Node read = step.operands[k];
      reaches_sum[read] = reaches_sum[read] || passes_on || may_be_sum;
      steps_[read].is_read_twice = is_read[read];
      is_read[read] = true;
    }
  }
}

} // namespace ulpgauge::analyser
