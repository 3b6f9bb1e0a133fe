#include "ulpgauge/prove/analyser/constants.hpp"

#include "ulpgauge/number/round_outward.hpp"
#include "ulpgauge/reference/rational_operations.hpp"
#include "ulpgauge/tape/flushing.hpp"
#include "ulpgauge/tape/operations.hpp"

namespace ulpgauge::analyser {
namespace {

NodeBounds bounds_of(const Interval& exact, const std::optional<Real>& computed,
                     DoubleInterval error) {
  NodeBounds bounds{.value = round_outward(exact), .error_free = error.is_zero()};
  if (computed) {
    if (!computed->is_finite()) {
      return {.obstacle = Obstacle::overflow};
    }
    bounds.value = hull(bounds.value, round_outward(Interval(*computed)));
    bounds.quantum =
        computed->is_zero()
            ? coarsest_quantum
            : static_cast<int>(computed->binade() + 1 - mpfr_min_prec(computed->get()));
  }
  if (!bounds.value.is_finite() || !error.is_finite()) {
    bounds.obstacle = Obstacle::overflow;
  }
  return bounds;
}

bool may_be_subnormal(const Interval& x, int emin) {
  return !x.magnitude().is_zero() && !(abs(x).lower() >= Real::power_of_two(emin));
}

} // namespace

std::optional<ConstantFolder::Folded> ConstantFolder::fold(Node node) {
  const Format& subject = context_->format;
  const PrecisionScope precision(subject.wide().precision + 75);
  const Instruction& instruction = tape_->code[node];
  auto constant = arity(instruction.op) == 0 ? fold_leaf(instruction) : fold_operation(instruction);
  if (!constant) {
    return {};
  }
  const DoubleInterval error =
      constant->computed ? round_outward((Interval(*constant->computed) - constant->exact) *
                                         Interval(Real::power_of_two(subject.precision)))
                         : DoubleInterval{};
  const Folded folded{bounds_of(constant->exact, constant->computed, error), error};
  constants_.emplace(node, std::move(*constant));
  return folded;
}

std::optional<ConstantFolder::Constant> ConstantFolder::fold_leaf(const Instruction& leaf) const {
  const Format& subject = context_->format;
  const Format format = format_of(leaf.rounding, subject).gradual();
  const bool rounds = leaf.rounding != Rounding::exact;
  if (leaf.op == Op::input) {
    const Real value = domain_[leaf.index].lo;
    if (!domain_[leaf.index].is_point() || !rounds || round_to(value, format) != value) {
      return {};
    }
    return Constant{Interval(value), value, to_rational(value), true};
  }
  if (leaf.op == Op::constant) {
    const Rational value(tape_->literals[leaf.index]);
    return Constant{enclose(value), rounds ? std::optional(round_to(value, format)) : std::nullopt,
                    if_small(value)};
  }
  return Constant{apply_exact(leaf.op, subject, {}, {}, {}),
                  rounds ? std::optional(apply_rounded(leaf, subject, {}, {}, {})) : std::nullopt};
}

/// A faulty operation is left alone, so that the forward pass names the fault.
std::optional<ConstantFolder::Constant>
ConstantFolder::fold_operation(const Instruction& instruction) const {
  if (instruction.rounding == Rounding::exact || context_->is_approximate(instruction)) {
    return {};
  }
  Operands in{};
  std::array<const Rational*, 3> fractions{};
  for (std::size_t k = 0; k < in.size(); ++k) {
    const auto found = constants_.find(instruction.operands[k < arity(instruction.op) ? k : 0]);
    if (found == constants_.end()) {
      return {};
    }
    in[k] = &found->second;
    fractions[k] = in[k]->fraction ? &*in[k]->fraction : nullptr;
  }
  const Format& subject = context_->format;
  // Intervals cannot show that 3 * 0.1 - 0.3 is zero.
  const auto fraction = apply_rational(instruction.op, fractions);
  Constant result{
      fraction ? enclose(*fraction)
               : apply_exact(instruction.op, subject, in[0]->exact, in[1]->exact, in[2]->exact),
      apply_rounded(instruction, subject, *in[0]->computed, *in[1]->computed, *in[2]->computed),
      fraction, in[0]->is_given || in[1]->is_given || in[2]->is_given};
  if (!result.exact.is_bounded() || !result.computed->is_finite() ||
      is_in_doubt(instruction, in, *result.computed)) {
    return {};
  }
  return result;
}

/// Whether the operation might give something else than `computed`. The forward pass then has a
/// rule that covers each outcome.
bool ConstantFolder::is_in_doubt(const Instruction& instruction, const Operands& in,
                                 const Real& computed) const {
  const Op op = instruction.op;
  const Format format = arithmetic_of(instruction.rounding, context_->format);
  const bool zero_may_matter = can_round(op) && !operation_of(op).jump.empty();
  for (std::size_t k = 0; k < arity(op); ++k) {
    const Format own =
        arithmetic_of(tape_->code[instruction.operands[k]].rounding, context_->format);
    const Real& operand = *in[k]->computed;
    if ((zero_may_matter && in[k]->is_given && operand.is_zero()) ||
        ((format.flushes || own.flushes) &&
         may_be_subnormal(Interval(operand), std::max(format.emin, own.emin)))) {
      return true;
    }
  }
  // An inexact product may be fused, and a compiler can turn each of these into a product.
  const bool may_fuse =
      context_->options.may_fuse && (op == Op::mul || op == Op::div || op == Op::convert ||
                                     op == Op::pow || op == Op::ldexp || op == Op::fma);
  if (!format.flushes && !may_fuse) {
    return false;
  }
  const Interval unrounded = apply_exact(op, context_->format, Interval(*in[0]->computed),
                                         Interval(*in[1]->computed), Interval(*in[2]->computed));
  const bool is_exact = unrounded.is_point() && unrounded.lower() == computed;
  // Processors differ on a result just below tiny, and compilers fold without flushing.
  return (format.flushes && may_be_subnormal(unrounded, format.emin)) || (may_fuse && !is_exact);
}

} // namespace ulpgauge::analyser
