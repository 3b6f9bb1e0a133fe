// The backward pass: the root's error is the sum, over all nodes, of weight * d.
//
// A node's weight sums the products of slopes over every path to the root, with their signs, so an
// error that reaches the root twice can cancel.
#include "ulpgauge/prove/analyser/error_graph.hpp"

namespace ulpgauge::analyser {
namespace {

constexpr DoubleInterval one{1, 1};
constexpr DoubleInterval zero_to_one{0, 1};

/// Of min(a, b) in a. The minimum moves by a weighted mean of its operands' moves.
DoubleInterval slope_of_min(DoubleInterval a, DoubleInterval b) {
  if (a.hi < b.lo) {
    return one;
  }
  return b.hi < a.lo ? DoubleInterval{} : zero_to_one;
}

DoubleInterval slope_of_abs(DoubleInterval a) {
  if (a.lo >= 0) {
    return one;
  }
  return a.hi <= 0 ? -one : DoubleInterval{-1, 1};
}

/// Arm 1 is taken where the condition is not zero, and arm 2 where it is.
DoubleInterval slope_of_select(DoubleInterval condition, std::size_t arm) {
  if (arm == 0) {
    return {}; // A flip is in the node's local error.
  }
  if (condition.contains_zero() && !condition.is_zero()) {
    return zero_to_one;
  }
  return condition.is_zero() == (arm == 2) ? one : DoubleInterval{};
}

} // namespace

/// Of a node in its operand k. `value` holds its results before rounding.
DoubleInterval ErrorGraph::slope(const Step& step, DoubleInterval value, std::size_t k) const {
  const DoubleInterval a = operand(step, 0).value;
  const DoubleInterval b = operand(step, 1).value;
  switch (step.op) {
  case Op::convert:
  case Op::add: return one;
  case Op::neg: return -one;
  case Op::sub: return k == 0 ? one : -one;
  // a^ b^ - a b = b^ e_a + a e_b
  case Op::mul: return k == 0 ? b : a;
  case Op::fma: return k == 2 ? one : operand(step, 1 - k).value;
  // a^ / b^ - a / b = (e_a - (a / b) e_b) / b^
  case Op::div: return (k == 0 ? one : -value) / b;
  // sqrt(a^) - sqrt(a) = e_a / (sqrt(a^) + sqrt(a))
  case Op::sqrt: return DoubleInterval{0.5, 0.5} / sqrt(a);
  case Op::abs: return slope_of_abs(a);
  case Op::min: return k == 0 ? slope_of_min(a, b) : slope_of_min(b, a);
  case Op::max: return k == 0 ? slope_of_min(-a, -b) : slope_of_min(-b, -a);
  case Op::select: return slope_of_select(a, k);
  default: return context_->functions.derivative(step.op, k, operand_values(step));
  }
}

inline void ErrorGraph::add_weight(Node node, DoubleInterval share) {
  DoubleInterval& sum = weights_[node];
  if (sum.is_zero() || !share.is_finite()) {
    sum = share;
  } else if (sum.is_finite()) {
    sum = sum + share;
  }
}

inline void ErrorGraph::pass_back(std::size_t node) {
  const Step& step = steps_[node];
  const DoubleInterval weight = weights_[node];
  for (std::size_t k = 0; k < arity(step.op); ++k) {
    if (operand(step, k).error_free) {
      continue;
    }
    DoubleInterval share = step.op == Op::sub && k == 1 ? -weight : weight;
    if (!is_sum(step.op)) {
      // Products are too common for a call.
      const DoubleInterval factor =
          step.op == Op::mul ? operand(step, 1 - k).value : slope(step, bounds_[node].value, k);
      share = factor.is_finite() ? weight * factor : DoubleInterval{-infinity, infinity};
    }
    // Each reader may see a twin of its own (fusing.cpp), so the sizes of the shares add up. The
    // weight is then symmetric, and so bounds the sum over twins of any error or slope below it.
    if ((operand(step, k).fusing & NodeBounds::has_twins) != 0 &&
        steps_[step.operands[k]].is_read_twice) {
      share = hull(share, -share);
    }
    add_weight(step.operands[k], share);
  }
}

[[gnu::flatten]] double ErrorGraph::error_of(std::size_t root) {
  std::fill_n(weights_.begin(), root, DoubleInterval{});
  weights_[root] = one;
  DoubleInterval known; // From constants, whose errors have a sign.
  double unknown = 0;
  for (std::size_t n = root + 1; n-- > 0;) {
    const DoubleInterval weight = weights_[n];
    const NodeBounds& bounds = bounds_[n];
    // An arm that is not taken has a weight of zero, and only such a node can have an obstacle.
    if (weight.is_zero() || bounds.error_free) {
      continue;
    }
    if (!weight.is_finite() || !std::isfinite(bounds.local_error)) {
      return infinity;
    }
    if (steps_[n].op == Op::constant) {
      const DoubleInterval term = weight * steps_[n].offset;
      known = known + term;
      if (!term.is_finite() || !known.is_finite()) {
        return infinity;
      }
      continue;
    }
    const Step& step = steps_[n];
    const auto rest = step.times_alike != 0 ? error_beyond_alike(n) : std::nullopt;
    unknown = add_up(unknown, mul_up(weight.magnitude(), rest.value_or(bounds.local_error)));
    if (rest) {
      add_weight(step.alike, weight * DoubleInterval{step.times_alike, step.times_alike});
    } else if (!bounds.is_total) {
      pass_back(n);
    }
  }
  const double total = add_up(unknown, known.magnitude());
  return std::fmin(total, infinity); // A NaN becomes infinity.
}

} // namespace ulpgauge::analyser
