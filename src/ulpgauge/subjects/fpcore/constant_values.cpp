#include "ulpgauge/subjects/fpcore/constant_values.hpp"

#include <algorithm>
#include <cstdlib>

#include "ulpgauge/number/rounded.hpp"
#include "ulpgauge/reference/interval_machine.hpp"
#include "ulpgauge/reference/rational_operations.hpp"
#include "ulpgauge/tape/flushing.hpp"
#include "ulpgauge/tape/operations.hpp"

namespace ulpgauge::fpcore {
namespace {

/// These keep each pass of a loop cheap. A value past the second is taken for unknown.
constexpr int enclosure_bits = 256;
constexpr long max_binade = 1L << 17U;

bool is_moderate(const Real& x) {
  return x.is_zero() || (x.is_finite() && std::abs(x.binade()) < max_binade);
}

} // namespace

std::optional<Rational> ConstantValues::value(Node node) {
  if (!is_constant(node)) {
    return std::nullopt;
  }
  // Depth first, on a stack of its own: a loop's constants form long chains.
  std::vector<Node> pending{node};
  while (!pending.empty()) {
    const Node next = pending.back();
    const Instruction& instruction = builder_->at(next);
    for (const Node operand : std::span(instruction.operands).first(arity(instruction.op))) {
      if (!known_.contains(operand)) {
        pending.push_back(operand);
      }
    }
    if (pending.back() != next) {
      continue;
    }
    pending.pop_back();
    if (!known_.contains(next)) {
      const bool is_exact = ignores_rounding_ || instruction.rounding == Rounding::exact;
      known_.emplace(next, is_exact ? evaluate_exact(next) : evaluate_rounded(next));
      if (depends_on_platform(next)) {
        platform_dependent_.insert(next);
      }
    }
  }
  std::optional<Rational> answer = rational_at(node);
  if (answer && platform_dependent_.contains(node)) {
    relied_on_.insert(node);
  }
  return answer;
}

/// Any inexact operation but a sum counts, since a compiler may turn it into a product and fuse
/// that.
bool ConstantValues::depends_on_platform(Node node) const {
  const Instruction& instruction = builder_->at(node);
  const Op op = instruction.op;
  const auto operands = std::span(instruction.operands).first(arity(op));
  if (std::ranges::any_of(operands,
                          [&](Node read) { return platform_dependent_.contains(read); })) {
    return true;
  }
  const auto* const rounded = std::get_if<Real>(&known_.at(node));
  if (rounded == nullptr || operands.empty() || !can_round(op) || op == Op::add || op == Op::sub) {
    return false;
  }
  return operation_of(op).accuracy == Operation::library || !is_exactly(node, *rounded);
}

bool ConstantValues::is_exactly(Node node, const Real& result) const {
  const PrecisionScope precision(static_cast<int>(result.precision()));
  const Interval exact = enclose_operation(node);
  return exact.is_bounded() && exact.is_point() && exact.lower() == result;
}

std::optional<Node> ConstantValues::validity(TapeBuilder& builder) const {
  constexpr Rounding exact = Rounding::exact;
  std::optional<Node> all = format_condition(builder);
  for (const Node node : relied_on_) {
    const Node answer = builder.literal(rational_at(node)->get_str(), exact);
    const Node is_same = builder.apply(Op::equal, exact, node, answer);
    all = all ? builder.apply(Op::min, exact, *all, is_same) : is_same;
  }
  return all;
}

std::optional<Node> ConstantValues::format_condition(TapeBuilder& builder) const {
  if (!has_rounded_ && needed_precision_ == Format::min_precision && needed_emin_ == 0) {
    return std::nullopt;
  }
  const auto limit = [&](Op quantity, long exponent) {
    const std::string power = to_rational(Real::power_of_two(exponent)).get_str();
    return builder.apply(has_rounded_ ? Op::equal : Op::less_equal, Rounding::exact,
                         builder.apply(quantity, Rounding::exact),
                         builder.literal(power, Rounding::exact));
  };
  // Every format has emax = 1 - emin, so tiny tells its whole range.
  const Node holds =
      builder.apply(Op::min, Rounding::exact,
                    limit(Op::eps, 1 - (has_rounded_ ? format_.precision : needed_precision_)),
                    limit(Op::tiny, has_rounded_ ? format_.emin : needed_emin_));
  if (!has_rounded_ || (!is_near_underflow_ && !format_.flushes)) {
    return holds;
  }
  const Node half_tiny =
      builder.apply(Op::div, Rounding::subject, builder.apply(Op::tiny, Rounding::subject),
                    builder.constant(2, Rounding::subject));
  const Node flushes_alike = builder.apply(format_.flushes ? Op::equal : Op::less, Rounding::exact,
                                           builder.constant(0, Rounding::exact), half_tiny);
  return builder.apply(Op::min, Rounding::exact, holds, flushes_alike);
}

bool ConstantValues::is_constant(Node node) {
  while (reads_input_.size() <= node) {
    const Instruction& instruction = builder_->at(static_cast<Node>(reads_input_.size()));
    reads_input_.push_back(
        instruction.op == Op::input ||
        std::ranges::any_of(std::span(instruction.operands).first(arity(instruction.op)),
                            [&](Node operand) -> bool { return reads_input_[operand]; }));
  }
  return !reads_input_[node];
}

ConstantValues::Known ConstantValues::evaluate_rounded(Node node) {
  const Instruction& instruction = builder_->at(node);
  const Op op = instruction.op;
  std::array<Real, 3> in;
  for (std::size_t k = 0; k < arity(op); ++k) {
    const Node operand = instruction.operands[k];
    in[k] = std::get<Real>(known_.at(operand));
    if (reads_subnormals_as_zero(op)) {
      in[k] = flushed(in[k], arithmetic_of(builder_->at(operand).rounding, format_));
    }
  }
  const Real result = op == Op::constant ? round_to(Rational(builder_->literal_at(node)),
                                                    format_of(instruction.rounding, format_))
                                         : apply_rounded(instruction, format_, in[0], in[1], in[2]);
  // A subject that flushes makes parts in a fixed format flush too.
  const bool has_binade = result.is_finite() && !result.is_zero();
  is_near_underflow_ =
      is_near_underflow_ ||
      (has_binade && result.binade() <= format_of(instruction.rounding, format_).emin);
  has_rounded_ = has_rounded_ || is_near_underflow_ || op == Op::tiny || op == Op::ulp_base ||
                 (format_.flushes && is_fixed(instruction.rounding));
  // The wide format only passes values on.
  if (instruction.rounding != Rounding::subject) {
    return result;
  }
  if (has_binade) {
    needed_precision_ = std::max<long>(needed_precision_, mpfr_min_prec(result.get()));
    needed_emin_ = std::min({needed_emin_, result.binade(), 1 - result.binade()});
  }
  has_rounded_ = has_rounded_ || (can_round(op) && !is_exactly(node, result));
  return result;
}

ConstantValues::Known ConstantValues::evaluate_exact(Node node) const {
  const Instruction& instruction = builder_->at(node);
  if (instruction.op == Op::constant) {
    return Rational(builder_->literal_at(node));
  }
  std::array<std::optional<Rational>, 3> values;
  std::array<const Rational*, 3> in{};
  for (std::size_t k = 0; k < arity(instruction.op); ++k) {
    values[k] = rational_at(instruction.operands[k]);
    in[k] = values[k] ? &*values[k] : nullptr;
  }
  if (const std::optional<Rational> exact = apply_rational(instruction.op, in)) {
    return *exact;
  }
  const PrecisionScope precision(enclosure_bits);
  const Interval enclosure = enclose_operation(node);
  return is_moderate(enclosure.lower()) && is_moderate(enclosure.upper()) ? enclosure
                                                                          : Interval::unknown();
}

std::optional<Rational> ConstantValues::rational_at(Node node) const {
  const Known& known = known_.at(node);
  if (const auto* const rational = std::get_if<Rational>(&known)) {
    return *rational;
  }
  return rational_of(enclosure_at(node));
}

Interval ConstantValues::enclosure_at(Node node) const {
  const Known& known = known_.at(node);
  if (const auto* const rational = std::get_if<Rational>(&known)) {
    return enclose(*rational);
  }
  const auto* const rounded = std::get_if<Real>(&known);
  return rounded != nullptr ? Interval(*rounded) : std::get<Interval>(known);
}

/// The node's own operation without rounding, on its operands' known values.
Interval ConstantValues::enclose_operation(Node node) const {
  const Instruction& instruction = builder_->at(node);
  if (instruction.op == Op::constant) {
    return enclose(Rational(builder_->literal_at(node)));
  }
  std::array<Interval, 3> in;
  for (std::size_t k = 0; k < arity(instruction.op); ++k) {
    in[k] = enclosure_at(instruction.operands[k]);
  }
  return apply_exact(instruction.op, format_, in[0], in[1], in[2]);
}

} // namespace ulpgauge::fpcore
