// Square roots of sums of squares. Near zero the root's slope is unbounded, but the radicand's
// error shrinks with it, which no interval shows. So for a node whose values are not negative,
// these rules bound |sqrt(x^) - sqrt(x)| directly, in units of u.
#include <climits>

#include "ulpgauge/prove/analyser/error_graph.hpp"

namespace ulpgauge::analyser {
namespace {

/// Sums may share their terms, so the walk is cut off after so many nodes.
constexpr int most_visits = 32;

double sqrt_up(double x) { return std::isfinite(x) ? sqrt(DoubleInterval{x, x}).hi : infinity; }

double hypot_up(double x, double y) { return sqrt_up(add_up(mul_up(x, x), mul_up(y, y))); }

} // namespace

/// For a square root before its rounding. An error that is bounded here cannot cancel later, so
/// that is done only where the slope varies much, and the gain is clear.
void ErrorGraph::bound_norm(std::size_t node) {
  NodeBounds& bounds = bounds_[node];
  const Step& step = steps_[node];
  const DoubleInterval radicand = operand(step, 0).value;
  if (step.scaled || 16 * radicand.lo > radicand.hi) {
    return;
  }
  int visits = 0;
  const double error = error_of_root(step.operands[0], visits);
  if (error < (bounds.is_total ? bounds.local_error : error_so_far(node) / 2)) {
    bounds.local_error = error;
    bounds.is_total = true;
  }
}

/// Of the product of a step's first two operands; infinite where no rule applies.
double ErrorGraph::error_of_root_of_product(const Step& step, int& visits) {
  const auto [a, b, unused] = step.operands;
  if (a == b && (bounds_[a].fusing & NodeBounds::has_twins) == 0) {
    return error_so_far(a); // The root is |a|.
  }
  if (bounds_[a].value.lo < 0 || bounds_[b].value.lo < 0) {
    return infinity;
  }
  // The root is the product of the roots.
  const double first = mul_up(error_of_root(a, visits), sqrt_up(bounds_[b].value.hi));
  return add_up(first, mul_up(error_of_root(b, visits), sqrt_up(bounds_[a].value.hi)));
}

/// Requires that the node's interval have no negative number.
double ErrorGraph::error_of_root(Node node, int& visits) {
  const Step& step = steps_[node];
  const NodeBounds& bounds = bounds_[node];
  if (bounds.error_free) {
    return 0;
  }
  const auto term = [&](std::size_t k) {
    return operand(step, k).value.lo < 0 ? infinity : error_of_root(step.operands[k], visits);
  };
  // The root of a sum is the norm of the terms' roots, which obeys the triangle inequality.
  double error = infinity;
  if (++visits <= most_visits && (step.op == Op::add || step.op == Op::fma)) {
    const double first = step.op == Op::add ? term(0) : error_of_root_of_product(step, visits);
    error = hypot_up(first, term(arity(step.op) - 1));
  } else if (visits <= most_visits && step.op == Op::mul) {
    error = error_of_root_of_product(step, visits);
  }
  if (!std::isfinite(error)) {
    // |sqrt(x^) - sqrt(x)| = |e| / (sqrt(x^) + sqrt(x)), and that divisor is at least sqrt(|e|).
    const double own = error_so_far(node);
    const double least = 2 * sqrt(bounds.value).lo;
    return std::fmin(in_units(sqrt_up(from_units(own))), least > 0 ? div_up(own, least) : infinity);
  }
  if (bounds.local_error == 0) {
    return error;
  }
  // Rounding moves a normal z by at most v z, and so its root by at most v sqrt(z) / (2 - v), since
  // sqrt(1 - v) >= 1 - v. It moves a smaller z by at most `lost`, and its root by that one's root.
  const Format format = format_of(step.rounding, format_);
  const double v = power_of_two_up(-format.precision);
  const double lost = power_of_two_up(
      std::max(format.emin - format.precision, step.flushes ? step.flush_exponent : INT_MIN));
  const double relative = div_up(mul_up(v, sqrt_up(bounds.value.hi)), add_down(2, -v));
  return add_up(error, in_units(std::max(relative, sqrt_up(lost))));
}

} // namespace ulpgauge::analyser
