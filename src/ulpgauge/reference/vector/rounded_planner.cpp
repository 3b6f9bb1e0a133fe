#include "ulpgauge/reference/vector/rounded_planner.hpp"

#include "ulpgauge/number/rational.hpp"
#include "ulpgauge/tape/rounded_machine.hpp"

namespace ulpgauge::lanes {

Plane append_constant(Plan& plan, double value) {
  plan.constants.emplace_back(plan.plane_count, value);
  return plan.plane_count++;
}

RoundedPlanner::RoundedPlanner(const Tape& tape, Plan& plan)
    : tape_(&tape), plan_(&plan), planes_(tape.code.size()) {}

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
  } else {
    planes_[node][floats ? 1 : 0] = append_operation(instruction);
  }
}

Plane RoundedPlanner::append_operation(const Instruction& instruction) {
  const bool floats = in_floats(instruction);
  const bool is_sum = instruction.op == Op::add || instruction.op == Op::sub;
  std::array<Plane, 3> operands{};
  std::array<Plane, 2> factors{};
  for (std::size_t k = 0; k < arity(instruction.op); ++k) {
    const Node node = instruction.operands[k];
    const Instruction& operand = tape_->code[node];
    if (is_sum && is_put_off(node) && operand.rounding == instruction.rounding) {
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
                             const std::array<Plane, 3>& operands) {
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
