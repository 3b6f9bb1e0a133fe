#include "ulpgauge/subjects/fpcore/operation_writer.hpp"

#include <algorithm>
#include <cmath>

#include "ulpgauge/subjects/fpcore/properties.hpp"
#include "ulpgauge/tape/operations.hpp"

namespace ulpgauge::fpcore {

OperationWriter::OperationWriter(const Format& format, bool ignores_rounding,
                                 bool has_finite_inputs)
    : constants(builder, format, ignores_rounding), format_(format),
      ignores_rounding_(ignores_rounding), has_finite_inputs_(has_finite_inputs) {}

Node OperationWriter::apply(Op op, Rounding rounding, const std::vector<Node>& operands) {
  if (const double value = nonfinite_at(operands[0]);
      value != 0 && (op == Op::neg || op == Op::abs || op == Op::convert)) {
    const double size = op == Op::abs ? std::abs(value) : value;
    return nonfinite(op == Op::neg ? -value : size, rounding);
  }
  if (can_round(op)) {
    return rounded(op, rounding, operands);
  }
  const Node result = op == Op::min || op == Op::max
                          ? extreme(op, comparand(operands[0], operands[1], rounding), operands[1])
                          : unrounded(op, operands);
  return includes(rounding, builder.at(result).rounding) ? result
                                                         : rounded(Op::convert, rounding, {result});
}

Node OperationWriter::unrounded(Op op, std::vector<Node> operands) {
  // A rounded select can read its condition in any format.
  const auto held = std::span(operands).subspan(op == Op::select && !is_real(operands[0]) ? 1 : 0);
  const Rounding common = holding(held);
  for (Node& node : held) {
    if (operation_of(op).result != Operation::truth &&
        !includes(common, builder.at(node).rounding)) {
      node = builder.apply(Op::convert, common, node);
    }
  }
  return rounded(op, common, operands);
}

Node OperationWriter::compare(Op op, Node a, Node b) {
  if (std::isnan(nonfinite_at(a)) || std::isnan(nonfinite_at(b))) {
    return builder.constant(0, Rounding::subject);
  }
  if (nonfinite_at(a) != 0 || nonfinite_at(b) != 0) {
    return unrounded(op, {sign_if_infinite(a), sign_if_infinite(b)});
  }
  return unrounded(op, {a, b});
}

Node OperationWriter::comparand(Node a, Node b, Rounding rounding) {
  const bool would_flush = format_.flushes && rounding == Rounding::exact && !is_real(b);
  return would_flush ? apply(Op::convert, rounding, {a}) : a;
}

Node OperationWriter::classify(std::string_view test, Node a) {
  if (const double value = nonfinite_at(a); value != 0) {
    const bool holds = test == (std::isnan(value) ? "isnan" : "isinf") ||
                       (test == "signbit" && std::signbit(value));
    return builder.constant(holds ? 1 : 0, Rounding::subject);
  }
  const Rounding own = builder.at(a).rounding;
  const Node is_finite = unrounded(Op::is_finite, {a});
  const Node zero = constant_like(a, 0);
  if (test == "signbit") {
    return unrounded(Op::less, {builder.apply(Op::copysign, own, constant_like(a, 1), a), zero});
  }
  if (test == "isnormal") {
    const Rational least = to_rational(Real::power_of_two(format_of(own, format_).emin));
    const Node tiny =
        is_fixed(own) ? builder.literal(least.get_str(), own) : builder.apply(Op::tiny, own);
    const Node is_large = unrounded(Op::less_equal, {tiny, unrounded(Op::abs, {a})});
    return unrounded(Op::select, {is_finite, is_large, is_finite});
  }
  if (test == "isfinite") {
    return is_finite;
  }
  // Neither an enclosure nor the analyser can decide a == a, but both know that a is finite.
  const Node is_number = unrounded(Op::equal, {a, a});
  return unrounded(Op::select,
                   {is_finite, zero, test == "isinf" ? is_number : negation(is_number)});
}

Node OperationWriter::negation(Node condition) {
  return unrounded(Op::sub, {constant_like(condition, 1), condition});
}

Node OperationWriter::nonfinite(double value, Rounding rounding) {
  const double numerator = std::isnan(value) ? 0 : std::copysign(1, value);
  const Node node = builder.apply(Op::div, rounding, builder.constant(numerator, rounding),
                                  builder.constant(0, rounding));
  nonfinite_.emplace(node, value);
  return node;
}

Node OperationWriter::rounded(Op op, Rounding rounding, std::vector<Node> operands) {
  if (rounding != Rounding::exact &&
      std::ranges::any_of(operands, [&](Node node) { return is_real(node); })) {
    if (const std::optional<Node> result = round_once(op, rounding, operands)) {
      return *result;
    }
    for (Node& node : operands) {
      node = is_real(node) ? held_exactly(node) : node;
    }
  }
  operands.resize(3);
  return builder.apply(op, rounding, operands[0], operands[1], operands[2]);
}

/// One instruction for a real operation and the rounded one that reads it, where there is one.
std::optional<Node> OperationWriter::round_once(Op op, Rounding rounding,
                                                const std::vector<Node>& operands) {
  const Instruction first = builder.at(operands[0]);
  if (op == Op::convert) {
    if (const std::optional<Rational> value = constants.value(operands[0])) {
      return builder.literal(value->get_str(), rounding);
    }
    if (can_round(first.op)) {
      const auto inner = std::span(first.operands).first(arity(first.op));
      return rounded(first.op, rounding, {inner.begin(), inner.end()});
    }
  }
  for (std::size_t k = 0; (op == Op::add || op == Op::sub) && k < 2; ++k) {
    const Instruction product = builder.at(operands[k]);
    if (product.op == Op::mul && product.rounding == Rounding::exact) {
      std::vector in{product.operands[0], product.operands[1], operands[1 - k]};
      if (op == Op::sub) {
        Node& negated = in[k == 0 ? 2 : 0];
        negated = unrounded(Op::neg, {is_real(negated) ? held_exactly(negated) : negated});
      }
      return rounded(Op::fma, rounding, in);
    }
  }
  return std::nullopt;
}

/// A rounded node with the same value.
Node OperationWriter::held_exactly(Node real) {
  if (builder.at(real).op == Op::convert) {
    return builder.at(real).operands[0];
  }
  if (const std::optional<Rational> value = constants.value(real)) {
    for (const Format& format : {Format::binary64(), Format::binary128()}) {
      const Real nearest = round_to(*value, format);
      if (ignores_rounding_ || (nearest.is_finite() && to_rational(nearest) == *value)) {
        return builder.literal(value->get_str(), fixed_rounding(format));
      }
    }
  }
  throw Unsupported{"a rounding context around a real operand"};
}

/// C's fmin or fmax, which ignore a NaN. Ours ignore only one in `b`, so a NaN in `a` is replaced.
Node OperationWriter::extreme(Op op, Node a, Node b) {
  const auto never_wins = [&](Node node) {
    return std::isnan(nonfinite_at(node)) || nonfinite_at(node) * (op == Op::min ? 1 : -1) > 0;
  };
  Node first = a;
  if (builder.at(a).op != Op::constant && !is_real(a)) {
    // The analyser cannot decide a == a, but it knows that a is finite, and so never asks.
    const Node unless_nan = unrounded(Op::select, {unrounded(Op::equal, {a, a}), a, b});
    first = unrounded(Op::select, {unrounded(Op::is_finite, {a}), a, unless_nan});
  }
  const Node result = unrounded(op, {first, b});
  if (!never_wins(a) && !never_wins(b)) {
    return result;
  }
  const Node other = never_wins(a) ? b : a;
  return nonfinite_at(other) != 0
             ? result
             : unrounded(Op::select, {unrounded(Op::is_finite, {other}), other, result});
}

/// 1 or -1 for an infinity, NaN for NaN, and otherwise 0. It compares with an infinity's as `a`
/// does with that infinity.
Node OperationWriter::sign_if_infinite(Node a) {
  if (const double value = nonfinite_at(a); value != 0) {
    return builder.constant(std::copysign(1, value), Rounding::subject);
  }
  if (has_finite_inputs_ && builder.at(a).op == Op::input) {
    return builder.constant(0, Rounding::subject);
  }
  const Node sign =
      unrounded(Op::max, {unrounded(Op::min, {a, constant_like(a, 1)}), constant_like(a, -1)});
  return unrounded(Op::select, {unrounded(Op::is_finite, {a}), constant_like(a, 0), sign});
}

/// A rounding whose format holds the values of all the nodes.
Rounding OperationWriter::holding(std::span<const Node> nodes) const {
  Rounding common = builder.at(nodes[0]).rounding;
  for (const Node node : nodes) {
    const Rounding own = builder.at(node).rounding;
    const std::array choices{common, own, Rounding::wide};
    const auto* const holds_both = std::ranges::find_if(choices, [&](Rounding choice) {
      return includes(choice, common) && includes(choice, own);
    });
    if (holds_both != choices.end()) {
      common = *holds_both;
      continue;
    }
    const int emax = std::max(
        {Format::binary128().emax, format_of(common, format_).emax, format_of(own, format_).emax});
    common = fixed_rounding({Format::max_precision, 1 - emax, emax, true});
  }
  return common;
}

double OperationWriter::nonfinite_at(Node node) const {
  const auto found = nonfinite_.find(node);
  return found != nonfinite_.end() ? found->second : 0;
}

} // namespace ulpgauge::fpcore
