#include "ulpgauge/tape/derivatives.hpp"

#include <fmt/core.h>

#include "ulpgauge/support/error.hpp"
#include "ulpgauge/tape/operations.hpp"
#include "ulpgauge/tape/point_machine.hpp"

namespace ulpgauge {
namespace {

class ReversePass {
public:
  ReversePass(TapeBuilder& builder, Node result)
      : builder_(&builder), zero_(builder.constant(0, Rounding::exact)),
        one_(builder.constant(1, Rounding::exact)), slopes_(result + 1), is_read_(result + 1) {
    slopes_[result] = is_read_[result] = one_;
  }

  std::vector<Slope> run() {
    for (auto n = static_cast<Node>(slopes_.size()); n-- > 0;) {
      if (const Slope slope = slopes_[n]) {
        pass_on(builder_->at(n), *slope, is_read_[n]);
      }
    }
    return slopes_;
  }

private:
  Node apply(Op op, Node a, Node b = 0, Node c = 0) {
    return builder_->apply(op, Rounding::exact, a, b, c);
  }
  Node product(Node a, Node b) {
    if (a == one_ || b == one_) {
      return a == one_ ? b : a;
    }
    return apply(Op::mul, a, b);
  }
  Node where(Node condition, Node value) {
    return condition == one_ ? value : apply(Op::select, condition, value, zero_);
  }

  void add(Node operand, Node term, Node is_read) {
    term = where(is_read, term);
    Slope& slope = slopes_[operand];
    Node& so_far = is_read_[operand];
    if (!slope || is_read == one_) {
      so_far = is_read;
    } else if (so_far != one_ && so_far != is_read) {
      so_far = apply(Op::max, so_far, is_read);
    }
    slope = slope ? apply(Op::add, *slope, term) : term;
  }

  void pick(Node condition, Node if_so, Node if_not, Node slope, Node is_read) {
    add(if_so, slope, where(is_read, apply(Op::select, condition, one_, zero_)));
    add(if_not, slope, where(is_read, apply(Op::select, condition, zero_, one_)));
  }

  /// The instruction is a copy, because the builder's tape moves as it grows.
  void pass_on(const Instruction instruction, Node slope, Node is_read) {
    const auto [a, b, c] = instruction.operands;
    switch (instruction.op) {
    case Op::select: pick(a, b, c, slope, is_read); return;
    case Op::min: pick(apply(Op::less, b, a), b, a, slope, is_read); return;
    case Op::max: pick(apply(Op::less, a, b), b, a, slope, is_read); return;
    case Op::abs:
      add(a, apply(Op::select, apply(Op::less, a, zero_), apply(Op::neg, slope), slope), is_read);
      return;
    default: break;
    }
    const Operation& row = operation_of(instruction.op);
    if (row.result == Operation::truth || row.id == Op::ulp_base) {
      return;
    }
    for (std::size_t k = 0; k < row.arity; ++k) {
      const std::string_view text = row.derivatives[k];
      if (text.empty()) {
        throw InputError(fmt::format("the derivative of {} is not known", row.name));
      }
      if (text == "-1") {
        add(instruction.operands[k], apply(Op::neg, slope), is_read);
      } else if (text != "0") {
        auto [formula, is_new] = formulas_.try_emplace(text);
        if (is_new) {
          formula->second = operand_formula(text);
        }
        const Node partial = builder_->splice(formula->second, instruction.operands)[0];
        add(instruction.operands[k], product(slope, partial), is_read);
      }
    }
  }

  TapeBuilder* builder_;
  Node zero_;
  Node one_;
  std::vector<Slope> slopes_;
  /// For each node with a slope: 1 where the arms that are taken read it, and 0 elsewhere.
  std::vector<Node> is_read_;
  std::map<std::string_view, Tape> formulas_;
};

} // namespace

std::vector<Slope> write_slopes(TapeBuilder& builder, Node result) {
  return ReversePass(builder, result).run();
}

Tape jacobian_of(const Tape& tape, std::span<const std::size_t> inputs) {
  TapeBuilder builder;
  const std::vector<Node> arguments = builder.inputs(tape.input_count, Rounding::exact);
  const Node zero = builder.constant(0, Rounding::exact);
  std::vector<Node> entries;
  for (const Node output : builder.splice(tape, arguments, Rounding::exact)) {
    const std::vector<Slope> slopes = write_slopes(builder, output);
    for (const std::size_t input : inputs) {
      const Node argument = arguments.at(input);
      entries.push_back(argument < slopes.size() ? slopes[argument].value_or(zero) : zero);
    }
  }
  return builder.finish(entries);
}

} // namespace ulpgauge
