#include "ulpgauge/prove/analyser/constraints.hpp"

#include "ulpgauge/number/round_outward.hpp"
#include "ulpgauge/prove/analyser/identity.hpp"
#include "ulpgauge/prove/analyser/polynomials.hpp"
#include "ulpgauge/prove/coq/node_ranges.hpp"
#include "ulpgauge/tape/builder.hpp"

namespace ulpgauge::analyser {
namespace {

/// For each node, whether it or anything that it reads passes the test.
template <class Test> std::vector<bool> depends_on(const Tape& tape, Test test) {
  std::vector<bool> depends;
  for (const Instruction& instruction : tape.code) {
    const auto operands = std::span(instruction.operands).first(arity(instruction.op));
    depends.push_back(test(instruction) || std::ranges::any_of(operands, [&](Node node) -> bool {
                        return depends[node];
                      }));
  }
  return depends;
}

/// A polynomial as factor * shape + offset, where the shape has no constant term and its first
/// coefficient is 1. The factor is 0 for a constant.
struct Line {
  explicit Line(Polynomial p) : shape(std::move(p)) {
    if (auto term = shape.extract(Monomial())) {
      offset = term.mapped();
    }
    factor = shape.empty() ? Rational(0) : shape.begin()->second;
    for (auto& term : shape) {
      term.second /= factor;
    }
  }

  Polynomial shape;
  Rational factor;
  Rational offset;
};

/// Expressions that are not negative wherever the conjuncts hold. A comparison that rounds says
/// nothing of exact values, even if it reads only inputs: it may take subnormals for zero.
Tape margins_of(const Tape& conjuncts) {
  const std::vector<bool> rounds = depends_on(conjuncts, [](const Instruction& instruction) {
    return instruction.op != Op::input && instruction.rounding != Rounding::exact;
  });
  // The two sides of each, the smaller first.
  Tape sides = conjuncts;
  sides.outputs.clear();
  for (const Node conjunct : conjuncts.outputs) {
    const Op op = conjuncts.code[conjunct].op;
    const auto [a, b, unused] = conjuncts.code[conjunct].operands;
    if (!rounds[conjunct] && (op == Op::less || op == Op::less_equal || op == Op::equal)) {
      sides.outputs.insert(sides.outputs.end(), {a, b});
      if (op == Op::equal) {
        sides.outputs.insert(sides.outputs.end(), {b, a});
      }
    }
  }
  TapeBuilder builder;
  const std::vector<Node> nodes =
      builder.splice(sides, builder.inputs(sides.input_count), Rounding::exact);
  std::vector<Node> margins;
  for (std::size_t k = 0; k < nodes.size(); k += 2) {
    margins.push_back(builder.apply(Op::sub, Rounding::exact, nodes[k + 1], nodes[k]));
  }
  return builder.finish(margins);
}

} // namespace

Tape open_conjuncts(const std::optional<Tape>& precondition, const Format& format, const Box& box,
                    const std::vector<bool>& ignored) {
  if (!precondition) {
    return {};
  }
  Tape tape = *precondition;
  const std::vector<bool> is_ignored = depends_on(tape, [&](const Instruction& instruction) {
    return instruction.op == Op::input && !ignored.empty() && ignored[instruction.index];
  });
  std::vector<bool> is_conjunct(tape.code.size());
  is_conjunct[tape.outputs[0]] = true;
  tape.outputs.clear();
  for (auto n = static_cast<Node>(tape.code.size()); n-- > 0;) {
    const Instruction& instruction = tape.code[n];
    const auto [a, b, c] = instruction.operands;
    // Conditions are 0 or 1, and `a and b` is min(a, b) or select(a, b, a).
    const bool is_and = instruction.op == Op::min || instruction.op == Op::convert ||
                        (instruction.op == Op::select && a == c);
    for (std::size_t k = 0; is_conjunct[n] && is_and && k < arity(instruction.op); ++k) {
      is_conjunct[instruction.operands[k]] = true;
    }
    if (is_conjunct[n] && !is_and && !is_ignored[n]) {
      tape.outputs.push_back(n);
    }
  }
  const PrecisionScope precision(128);
  const Tape exact = all_exact(tape);
  const std::vector<Interval> ranges = node_ranges(exact, format, box);
  std::vector<Node> open;
  for (std::size_t k = 0; k < tape.outputs.size(); ++k) {
    if (!certainly(ranges[exact.outputs[k]] > 0)) {
      open.push_back(tape.outputs[k]);
    }
  }
  tape.outputs = open;
  return tape;
}

std::vector<DoubleInterval> implied_limits(const Tape& conjuncts, const Tape& tape) {
  if (conjuncts.outputs.empty()) {
    return {};
  }
  Expander expander;
  const Tape margins = margins_of(conjuncts);
  const std::vector<Polynomial> expanded = expander.expand(margins);
  std::multimap<Polynomial, Line> known;
  for (const Node margin : margins.outputs) {
    if (margin < expanded.size()) {
      const Line line(expanded[margin]);
      known.emplace(line.shape, line);
    }
  }
  known.erase(Polynomial());
  if (known.empty()) {
    return {};
  }
  const PrecisionScope precision(64);
  std::vector<DoubleInterval> limits;
  for (Polynomial& node : expander.expand(tape)) {
    const Line line(std::move(node));
    DoubleInterval& limit = limits.emplace_back(DoubleInterval::whole());
    for (auto [margin, end] = known.equal_range(line.shape); margin != end; ++margin) {
      // The node is ratio * margin + edge.
      const Rational ratio = line.factor / margin->second.factor;
      const DoubleInterval edge =
          round_outward(enclose(line.offset - ratio * margin->second.offset));
      limit = ratio > 0 ? DoubleInterval{std::max(limit.lo, edge.lo), limit.hi}
                        : DoubleInterval{limit.lo, std::min(limit.hi, edge.hi)};
    }
  }
  return limits;
}

} // namespace ulpgauge::analyser
