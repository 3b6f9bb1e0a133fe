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
// Compilers simplify before they fuse, and so find products and sums that the tape does not show:
// x / 4 and pow(x, 2) are products, and x * 1 and hypot(x, 0) pass one on. What a compiler knows of
// an operand cannot be told from here, so the rules go by the operation alone.
#include "ulpgauge/prove/analyser/error_graph.hpp"
#include "ulpgauge/tape/operations.hpp"

namespace ulpgauge::analyser {
namespace {

/// Whether a second operand can reduce the operation to its first, or to a multiple of it.
bool may_simplify(Op op) { return arity(op) > 1 && !is_discrete(op); }

/// Whether it may be compiled to an operand, with either sign. That includes the arm of a branch
/// into which the sum is copied, and a conversion that narrows the product itself.
bool may_pass_on(Op op) {
  return may_simplify(op) || op == Op::convert ||
         operation_of(op).result == Operation::representable;
}

bool may_be_product(Op op) { return may_simplify(op) && can_round(op) && !is_sum(op); }

bool may_be_sum(Op op) { return is_sum(op) || op == Op::fma || op == Op::fdim; }

} // namespace

void ErrorGraph::allow_fusing() {
  std::vector<bool> carries_product;
  for (const Step& step : steps_) {
    const auto operands = std::span(step.operands).first(arity(step.op));
    carries_product.push_back(
        may_be_product(step.op) ||
        (may_pass_on(step.op) &&
         std::ranges::any_of(operands, [&](Node read) -> bool { return carries_product[read]; })));
  }
  std::vector<bool> reaches_sum(steps_.size());
  for (std::size_t n = steps_.size(); n-- > 0;) {
    Step& step = steps_[n];
    step.may_fuse = step.rounds && carries_product[n] && reaches_sum[n];
    if ((reaches_sum[n] && may_pass_on(step.op)) || (step.rounds && may_be_sum(step.op))) {
      for (const Node read : std::span(step.operands).first(arity(step.op))) {
        reaches_sum[read] = true;
      }
    }
  }
}

} // namespace ulpgauge::analyser
