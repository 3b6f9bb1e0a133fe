// The forward pass, second part: what the rounding of a result adds to its error and its values.
#include "ulpgauge/prove/analyser/error_graph.hpp"

namespace ulpgauge::analyser {
namespace {

/// Sterbenz: a - b is exact if neither is more than twice the other. If a doubling overflows, the
/// comparison that it is in holds anyway.
bool cancels_exactly(DoubleInterval a, DoubleInterval b) {
  if (a.hi < 0) {
    a = -a;
    b = -b;
  }
  return a.lo > 0 && a.hi <= 2 * b.lo && b.hi <= 2 * a.lo;
}

bool is_rounded(const NodeBounds& bounds) { return (bounds.fusing & NodeBounds::unrounded) == 0; }

} // namespace

/// The operand of a product, or the divisor, that is a power of two, if there is one. The interval
/// of a scaled operand does not tell its true size.
inline const NodeBounds* ErrorGraph::binary_factor(const Step& step) const {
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

/// Of a sum whose operands have the step's format, though fusing may leave them unrounded.
inline double ErrorGraph::sum_error(const Step& step, double half_ulp) const {
  const NodeBounds& a = operand(step, 0);
  const NodeBounds& b = operand(step, 1);
  if (is_rounded(a) && is_rounded(b) &&
      cancels_exactly(a.value, step.op == Op::sub ? b.value : -b.value)) {
    return 0;
  }
  // A rounded term is a candidate for the rounded sum, so the error is no more than the other term.
  return std::min(half_ulp, in_units(std::min(is_rounded(b) ? a.value.magnitude() : infinity,
                                              is_rounded(a) ? b.value.magnitude() : infinity)));
}

/// `bounds.fusing` is still that of the operands.
inline double ErrorGraph::rounding_error(const Step& step, const NodeBounds& bounds) const {
  const Binades& format = binades(step);
  if (bounds.value.is_zero() || format.holds(bounds.value, bounds.quantum)) {
    return 0;
  }
  const double half_ulp = format.half_ulp(bounds.value);
  if (step.operands_fit && is_sum(step.op)) {
    return sum_error(step, half_ulp);
  }
  // The rules below need operands that are numbers of the step's format.
  if (!step.operands_fit || !is_rounded(bounds)) {
    return half_ulp;
  }
  if (const NodeBounds* factor = binary_factor(step)) {
    // Only the exponent changes, so bits are lost only on the way down into the subnormals.
    const double size = factor->value.magnitude();
    return (step.op == Op::mul ? size >= 1 : size <= 1) ? 0 : format.underflow(bounds.value);
  }
  switch (step.op) {
  // Likewise.
  case Op::ldexp: return operand(step, 1).value.lo >= 0 ? 0 : format.underflow(bounds.value);
  // A number with a fraction is below 2^(precision - 1), and the format has the whole ones there.
  case Op::floor:
  case Op::ceil:
  case Op::trunc:
  case Op::round:
  case Op::nearbyint:
  // A remainder is a multiple of the smaller operand's ulp, and is no larger than that operand.
  case Op::fmod:
  case Op::remainder:
  case Op::copysign:
  case Op::convert: return 0;
  default: return half_ulp;
  }
}

[[gnu::flatten]] void ErrorGraph::round(const Step& step, NodeBounds& bounds) const {
  const Binades& format = binades(step);
  if (step.is_approximate) {
    // Any number of the format within that many ulps will do, even where the result is one itself,
    // and even outside the function's range.
    const double ulps = context_->options.libm_ulps;
    bounds.local_error = add_up(bounds.local_error, mul_up(ulps, format.ulp(bounds.value)));
    bounds.value = format.widened(bounds.value, ulps);
    bounds.quantum = -coarsest_quantum;
  }
  if (!bounds.value.is_finite() || format.may_overflow(bounds.value)) {
    bounds.obstacle = Obstacle::overflow;
    return;
  }
  if (!step.is_approximate) {
    const double error = rounding_error(step, bounds);
    bounds.local_error = bounds.local_error == 0 ? error : add_up(bounds.local_error, error);
    bounds.value = format.with_roundings(bounds.value);
  }
  if (!bounds.value.is_finite()) {
    bounds.obstacle = Obstacle::overflow;
    return;
  }
  if (step.flushes) {
    flush(step, bounds);
  }
  if (step.may_fuse && bounds.local_error > 0) {
    bounds.fusing = NodeBounds::has_twins | NodeBounds::unrounded;
    return;
  }
  bounds.fusing &= NodeBounds::has_twins;
  // A multiple of 2^g either stays, or rounds to a multiple of a larger ulp.
  bounds.quantum = std::max(bounds.quantum, format.quantum(bounds.value));
}

/// The model of scaling.hpp: a relative error of at most u, and underflow error from products,
/// quotients and flushing. `bounds.fusing` is still that of the operands.
[[gnu::flatten]] void ErrorGraph::round_scaled(const Step& step, NodeBounds& bounds) const {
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
  const bool fits = is_rounded(bounds);
  const bool rounds = step.rounds && !(has_zero && fits);
  if (rounds && (!fits || binary_factor(step) == nullptr)) {
    const double u = power_of_two_up(-std::min(format_.precision, 53));
    bounds.local_error = bounds.value.magnitude();
    bounds.value = bounds.value * DoubleInterval{1 - u, add_up(1, u)};
    bounds.underflow_error = mul_up(bounds.underflow_error, add_up(1, u));
  }
  if (step.flushes) {
    // The whole of a result below tiny may be lost, which is more than underflow takes.
    bounds.underflow_error = add_up(bounds.underflow_error, in_units(1));
  } else if (rounds && (!fits || !is_sum(step.op))) {
    bounds.underflow_error = add_up(bounds.underflow_error, 1);
  }
  if (step.may_fuse) {
    bounds.fusing = NodeBounds::has_twins | NodeBounds::unrounded;
  } else if (step.rounds) {
    bounds.fusing &= NodeBounds::has_twins;
  }
  // At its true scale the value is at most reach times the interval, plus the underflow error.
  const double room = binades(step).largest() / 4;
  if (!bounds.value.is_finite() || !(bounds.value.magnitude() * reach_ <= room) ||
      !(bounds.underflow_error * power_of_two_up(format_.emin) <= room)) {
    bounds.obstacle = Obstacle::overflow;
  }
}

} // namespace ulpgauge::analyser
