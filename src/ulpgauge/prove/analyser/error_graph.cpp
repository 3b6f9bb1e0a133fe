// Copies the nodes that the roots need from a tape, and folds what does not vary into constants of
// known error.
#include "ulpgauge/prove/analyser/error_graph.hpp"

#include <map>
#include <optional>

#include "ulpgauge/number/rational.hpp"
#include "ulpgauge/number/round_outward.hpp"
#include "ulpgauge/reference/interval_machine.hpp"
#include "ulpgauge/tape/operations.hpp"

namespace ulpgauge::analyser {
namespace {

struct Constant {
  Interval exact;
  /// Absent for an exact instruction.
  std::optional<Real> computed;
};

using Constants = std::map<Node, Constant>;

std::vector<bool> needed_by(const Tape& tape, std::span<const Node> roots) {
  std::vector<bool> needed(tape.code.size());
  for (const Node root : roots) {
    needed[root] = true;
  }
  for (std::size_t n = needed.size(); n-- > 0;) {
    for (std::size_t k = 0; needed[n] && k < arity(tape.code[n].op); ++k) {
      needed[tape.code[n].operands[k]] = true;
    }
  }
  return needed;
}

std::optional<Constant> fold_leaf(const Tape& tape, const Instruction& leaf, const Format& subject,
                                  std::span<const DoubleInterval> domain) {
  const Format format = format_of(leaf.rounding, subject);
  const bool rounds = leaf.rounding != Rounding::exact;
  if (leaf.op == Op::input) {
    const Real value = domain[leaf.index].lo;
    if (!domain[leaf.index].is_point() || !rounds || round_to(value, format) != value) {
      return {};
    }
    return Constant{Interval(value), value};
  }
  if (leaf.op == Op::constant) {
    const Rational value(tape.literals[leaf.index]);
    return Constant{enclose(value), rounds ? std::optional(round_to(value, format)) : std::nullopt};
  }
  return Constant{apply_exact(leaf.op, subject, {}, {}, {}),
                  rounds ? std::optional(apply_rounded(leaf, subject, {}, {}, {})) : std::nullopt};
}

/// A faulty operation is left alone, so that the forward pass names the fault.
std::optional<Constant> fold_operation(const Instruction& instruction, const Format& subject,
                                       const Constants& constants) {
  if (instruction.rounding == Rounding::exact) {
    return {};
  }
  std::array<const Constant*, 3> in{};
  for (std::size_t k = 0; k < in.size(); ++k) {
    const auto found = constants.find(instruction.operands[k < arity(instruction.op) ? k : 0]);
    if (found == constants.end()) {
      return {};
    }
    in[k] = &found->second;
  }
  Constant result{
      apply_exact(instruction.op, subject, in[0]->exact, in[1]->exact, in[2]->exact),
      apply_rounded(instruction, subject, *in[0]->computed, *in[1]->computed, *in[2]->computed)};
  if (!result.exact.is_bounded() || !result.computed->is_finite()) {
    return {};
  }
  return result;
}

DoubleInterval error_of(const Constant& constant, const Format& subject) {
  if (!constant.computed) {
    return {};
  }
  return round_outward((Interval(*constant.computed) - constant.exact) *
                       Interval(Real::power_of_two(subject.precision)));
}

NodeBounds bounds_of(const Constant& constant, DoubleInterval error) {
  NodeBounds bounds{.value = round_outward(constant.exact), .error_free = error.is_zero()};
  if (const auto& computed = constant.computed) {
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

} // namespace

ErrorGraph::ErrorGraph(const Tape& tape, std::span<const Node> roots, const Format& format,
                       std::span<const DoubleInterval> domain, const Scaled& scaled)
    : format_(format), reach_(scaled.reach) {
  const PrecisionScope precision(format.wide().precision + 75);
  const std::vector<bool> needed = needed_by(tape, roots);
  std::vector<Node> moved_to(tape.code.size());
  Constants constants;
  std::vector<Rounding> roundings;
  for (Node n = 0; n < tape.code.size(); ++n) {
    if (!needed[n]) {
      continue;
    }
    const Instruction& instruction = tape.code[n];
    const auto known = static_cast<std::uint32_t>(
        std::ranges::find(roundings, instruction.rounding) - roundings.begin());
    if (known == roundings.size()) {
      roundings.push_back(instruction.rounding);
      binades_.emplace_back(format_of(instruction.rounding, format), format);
    }
    Step step{instruction, !scaled.nodes.empty() && scaled.nodes[n],
              instruction.rounding != Rounding::exact && can_round(instruction.op),
              operands_fit(tape, instruction, format), known};
    for (Node& operand : step.operands) {
      operand = moved_to[operand];
    }
    NodeBounds bounds;
    if (auto constant = arity(step.op) == 0 ? fold_leaf(tape, instruction, format, domain)
                                            : fold_operation(instruction, format, constants)) {
      step.op = Op::constant;
      step.offset = error_of(*constant, format);
      bounds = bounds_of(*constant, step.offset);
      constants.emplace(n, std::move(*constant));
    }
    moved_to[n] = static_cast<Node>(steps_.size());
    steps_.push_back(step);
    bounds_.push_back(bounds);
  }
  for (const Node root : roots) {
    roots_.push_back(moved_to[root]);
  }
  weights_.resize(steps_.size());
}

bool ErrorGraph::reads(std::size_t input) const {
  return std::any_of(steps_.begin(), steps_.end(),
                     [&](const Step& step) { return step.op == Op::input && step.index == input; });
}

} // namespace ulpgauge::analyser
