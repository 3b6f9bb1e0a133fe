#include "ulpgauge/reference/vector/rounded_planner.hpp"

#include <algorithm>

#include "ulpgauge/number/rational.hpp"
#include "ulpgauge/tape/rounded_machine.hpp"

namespace ulpgauge::lanes {

Plane append_constant(Plan& plan, double value) {
  plan.constants.emplace_back(plan.plane_count, value);
  return plan.plane_count++;
}

RoundedPlanner::RoundedPlanner(const Tape& tape, Plan& plan)
    : tape_(&tape), plan_(&plan), planes_(tape.code.size()), is_summand_(tape.code.size()) {
  for (const Instruction& instruction : tape.code) {
    for (const Node node : std::span(instruction.operands).first(2)) {
      if (instruction.op == Op::add && tape.code[node].rounding == instruction.rounding) {
        is_summand_[node] = true;
      }
    }
  }
}

bool RoundedPlanner::in_floats(const Instruction& instruction) const {
  return format_of(instruction.rounding, plan_->format) == Format::binary32();
}

void RoundedPlanner::add(Node node, bool has_one_reader) {
  const Instruction& instruction = tape_->code[node];
  const bool needs_watching = format_of(instruction.rounding, plan_->format).emulated;
  if (needs_watching && plan_->doubts == zeros) {
    plan_->doubts = append_constant(*plan_, 0);
  }
  const bool floats = in_floats(instruction);
  if (instruction.op == Op::input) {
    plan_->inputs.emplace_back(plan_->plane_count, instruction.index);
    planes_[node][0] = plan_->plane_count++;
  } else if (arity(instruction.op) == 0) {
    planes_[node][0] = constant(instruction);
  } else if (instruction.op == Op::convert) {
    planes_[node][floats ? 1 : 0] = held_as(instruction.operands[0], floats);
  } else if (instruction.op == Op::is_finite) {
    planes_[node][0] = append(instruction, false, {in_doubles(instruction.operands[0])});
  } else if (instruction.op == Op::mul && has_one_reader && !needs_watching) {
    held_as(instruction.operands[0], floats); // Now, so that no chain of products is put off.
    held_as(instruction.operands[1], floats);
  } else if (const std::size_t length = products_in(instruction).size();
             length == 0 || length == longest_dot || !has_one_reader || !is_summand_[node]) {
    planes_[node][floats ? 1 : 0] = append_operation(instruction);
  }
}

/// The products, in the order of their adding, if `sum` is a dot product that is all still to do.
std::vector<Node> RoundedPlanner::products_in(const Instruction& sum) const {
  const auto awaits = [&](Node node, Op op) {
    return is_put_off(node) && tape_->code[node].op == op &&
           tape_->code[node].rounding == sum.rounding;
  };
  if (sum.op != Op::add) {
    return {};
  }
  const auto [a, b, c] = sum.operands;
  for (const auto& [start, last] : {std::pair(a, b), std::pair(b, a)}) {
    if (awaits(last, Op::mul) && awaits(start, Op::mul)) {
      return {start, last};
    }
    if (awaits(last, Op::mul) && awaits(start, Op::add)) {
      std::vector<Node> products = products_in(tape_->code[start]);
      products.push_back(last);
      return products;
    }
  }
  return {};
}

Plane RoundedPlanner::append_operation(const Instruction& instruction) {
  const bool floats = in_floats(instruction);
  const bool is_sum = instruction.op == Op::add || instruction.op == Op::sub;
  std::vector<Node> nodes = products_in(instruction);
  if (nodes.empty()) {
    std::copy_n(instruction.operands.begin(), arity(instruction.op), std::back_inserter(nodes));
  }
  Operands operands{};
  Operands factors{};
  for (std::size_t k = 0; k < nodes.size(); ++k) {
    const Node node = nodes[k];
    const Instruction& operand = tape_->code[node];
    if (is_sum && is_put_off(node) && operand.op == Op::mul &&
        operand.rounding == instruction.rounding) {
      operands[k] = held_as(operand.operands[0], floats);
      factors[k] = held_as(operand.operands[1], floats);
    } else {
      operands[k] = held_as(node, floats);
    }
  }
  const Plane result = append(instruction, floats, operands);
  plan_->rounded_steps.back().factors = factors;
  return result;
}

Plane RoundedPlanner::held_as(Node node, bool floats) {
  if (is_put_off(node)) {
    planes_[node][in_floats(tape_->code[node]) ? 1 : 0] = append_operation(tape_->code[node]);
  }
  std::optional<Plane>& wanted = planes_[node][floats ? 1 : 0];
  if (!wanted) {
    wanted = append({Op::convert, Rounding::subject}, floats, {*planes_[node][floats ? 0 : 1]});
  }
  return *wanted;
}

Plane RoundedPlanner::append(const Instruction& instruction, bool floats,
                             const Operands& operands) {
  plan_->steps.push_back(
      {Plan::Kind::rounded, static_cast<std::uint32_t>(plan_->rounded_steps.size())});
  plan_->rounded_steps.push_back({instruction, floats, plan_->plane_count, operands});
  return plan_->plane_count++;
}

Plane RoundedPlanner::constant(const Instruction& instruction) {
  const Real value = instruction.op == Op::constant
                         ? round_to(Rational(tape_->literals[instruction.index]),
                                    format_of(instruction.rounding, plan_->format))
                         : apply_rounded(instruction, plan_->format, {}, {}, {});
  if (Real(value.to_double()) != value) {
    plan_->doubts_all = true;
  }
  return append_constant(*plan_, value.to_double());
}

} // namespace ulpgauge::lanes
