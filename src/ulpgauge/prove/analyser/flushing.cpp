// Formats that flush subnormals to zero.
//
// The model lets each subnormal operand and each result below tiny become zero, or stay. That
// covers x86, which tests a result after rounding, ARM, which tests it before, a compiler that
// folds constants without flushing, and a libm that works on bits. An operand is flushed by a step
// of its own in front of its reader: a conversion whose exact value is the operand's.
#include "ulpgauge/tape/flushing.hpp"
#include "ulpgauge/prove/analyser/error_graph.hpp"

namespace ulpgauge::analyser {
namespace {

/// The results of these are flushed by the processor itself, so none is subnormal.
bool is_arithmetic(Op op) {
  return is_sum(op) || op == Op::mul || op == Op::div || op == Op::fma || op == Op::sqrt;
}

/// Whether a computed value may be below 2^exponent in size, and not zero.
bool may_be_below(const NodeBounds& bounds, int exponent) {
  return bounds.quantum < exponent && !bounds.value.is_zero() &&
         bounds.value.mignitude() < power_of_two_up(exponent);
}

} // namespace

/// For a step that is about to be appended.
void ErrorGraph::allow_flushing(Step& step) {
  const Op op = step.op;
  if (step.rounding == Rounding::exact || arity(op) == 0 || !reads_subnormals_as_zero(op)) {
    return;
  }
  const Format format = arithmetic_of(step.rounding, format_);
  step.flushes = format.flushes && step.rounds;
  step.flush_exponent = format.emin;
  const auto read = step.operands;
  for (std::size_t k = 0; k < arity(op); ++k) {
    if (op == Op::min || op == Op::max) {
      const Format own = arithmetic_of(steps_[read[k]].rounding, format_);
      step.flushes = step.flushes || format.flushes || own.flushes;
      step.flush_exponent = std::max(step.flush_exponent, own.emin);
    } else {
      step.operands[k] =
          k == 1 && read[1] == read[0] ? step.operands[0] : read_flushed(step, read[k]);
    }
  }
}

/// What `reader` sees of a node. Where only one of their formats flushes, the operand still may be.
Node ErrorGraph::read_flushed(const Step& reader, Node node) {
  const Step& read = steps_[node];
  const Format format = arithmetic_of(reader.rounding, format_);
  const Format own = arithmetic_of(read.rounding, format_);
  const int exponent = format.flushes ? std::max(format.emin, own.emin) : own.emin;
  const bool is_normal = read.op == Op::constant
                             ? !may_be_below(bounds_[node], exponent)
                             : is_arithmetic(read.op) && own.flushes && own.emin == exponent;
  if (is_normal || !(format.flushes || own.flushes)) {
    return node;
  }
  Step step{{Op::convert, read.rounding, {node}}};
  step.scaled = read.scaled;
  step.flushes = true;
  step.flush_exponent = exponent;
  step.format = read.format;
  step.source = reader.source;
  return append(step, {});
}

/// `bounds` holds the result both before and after its rounding.
void ErrorGraph::flush(const Step& step, NodeBounds& bounds) const {
  const double tiny = power_of_two_up(step.flush_exponent);
  if (step.op == Op::min || step.op == Op::max) {
    // Operands that both compare as zero may be picked wrongly, and a subnormal one may come out as
    // zero. Either way the result and the right one are both below tiny, and among the operands or
    // zero.
    const NodeBounds& a = operand(step, 0);
    const NodeBounds& b = operand(step, 1);
    if (bounds.value.mignitude() < tiny &&
        (may_be_below(a, step.flush_exponent) || may_be_below(b, step.flush_exponent))) {
      const DoubleInterval small =
          max(min(hull(hull(a.value, b.value), {}), {tiny, tiny}), {-tiny, -tiny});
      bounds.local_error = add_up(bounds.local_error, in_units(small.width()));
      bounds.value = hull(bounds.value, small);
    }
  } else if (may_be_below(bounds, step.flush_exponent)) {
    // Zero has every quantum, so that stays.
    bounds.local_error =
        add_up(bounds.local_error, in_units(std::min(tiny, bounds.value.magnitude())));
    bounds.value = hull(bounds.value, {});
  }
}

} // namespace ulpgauge::analyser
