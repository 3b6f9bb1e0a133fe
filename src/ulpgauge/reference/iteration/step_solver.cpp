// Values take the orbit's precision, since branches are decided by them. Slopes only scale errors,
// so 50 bits of them are enough however precise the orbit is.
#include "ulpgauge/reference/iteration/step_solver.hpp"

#include <algorithm>

#include "ulpgauge/number/rational.hpp"
#include "ulpgauge/reference/interval_machine.hpp"

namespace ulpgauge {
namespace {

using Source = StepMap::Source;

constexpr int slope_bits = 64;

/// `if_positive` or `if_negative` by the sign of `test`, and both if it has none.
ScaledBall by_sign(const ScaledBall& test, const ScaledBall& if_positive,
                   const ScaledBall& if_negative) {
  if (test.sign() == 0) {
    return hull(if_positive, if_negative);
  }
  return test.sign() > 0 ? if_positive : if_negative;
}

std::vector<bool> read_by_jacobian(const StepMap& map) {
  std::vector<bool> is_read(map.tape.code.size());
  for (const Node node : map.jacobian) {
    is_read[node] = true;
  }
  for (const Instruction& instruction : std::span(map.tape.code).subspan(map.first_slope)) {
    for (std::size_t k = 0; k < arity(instruction.op); ++k) {
      is_read[instruction.operands[k]] = true;
    }
  }
  return is_read;
}

} // namespace

StepSolver::StepSolver(const StepMap& map, std::span<const Interval> inputs, const Format& format)
    : map_(&map), format_(format), places_(map.tape.input_count), may_jump_(map.first_slope),
      box_(map.tape.code.size()), centre_(map.first_slope), balls_(map.tape.code.size()),
      jacobian_(map.states.size() * map.states.size(), ScaledBall::any()) {
  for (std::size_t k = 0; k < map.measurements.size(); ++k) {
    places_[map.measurements[k]] = k;
  }
  for (std::size_t k = 0; k < map.states.size(); ++k) {
    places_[map.states[k].input] = k;
  }
  for (const StepMap::Jump& jump : map.jumps) {
    may_jump_[jump.node] = true;
  }
  const std::vector<bool> is_read = read_by_jacobian(map);
  for (Node node = 0; node < box_.size(); ++node) {
    const Instruction& instruction = map.tape.code[node];
    if (map.sources[node] == Source::parameters) {
      box_[node] = instruction.op == Op::input ? inputs[instruction.index] : over_box(node);
      balls_[node] = ScaledBall(box_[node]);
    } else if (node >= map.first_slope) {
      slope_nodes_.push_back(node);
    } else {
      box_nodes_.push_back(node);
      if (map.sources[node] == Source::state) {
        centre_nodes_.push_back(node);
      }
      if (is_read[node]) {
        shared_nodes_.push_back(node);
      }
    }
  }
}

void StepSolver::run(std::span<const Interval> centre, std::span<const Interval> box,
                     std::span<const Real> row) {
  const std::vector<Instruction>& code = map_->tape.code;
  for (const Node node : box_nodes_) {
    if (code[node].op != Op::input) {
      box_[node] = over_box(node);
    } else if (const std::size_t place = places_[code[node].index];
               map_->sources[node] == Source::state) {
      box_[node] = box[place];
    } else {
      box_[node] = Interval(row[place]);
    }
  }
  for (const Node node : centre_nodes_) {
    if (code[node].op != Op::input) {
      centre_[node] = at_centre(node);
    } else {
      centre_[node] = centre[places_[code[node].index]];
    }
  }
  for (const Node node : shared_nodes_) {
    balls_[node] = ScaledBall(box_[node]);
  }
  for (const Node node : slope_nodes_) {
    balls_[node] = slope_at(node);
  }
  std::ranges::transform(map_->jacobian, jacobian_.begin(), [&](Node n) { return balls_[n]; });
}

bool StepSolver::is_undecided(Node node) const {
  const Instruction& instruction = map_->tape.code[node];
  const auto may_be_zero = [](const Interval& x) { return !x.is_bounded() || x.contains(0); };
  const auto varies = [&](Node operand) { return !box_[operand].is_point(); };
  if (instruction.op == Op::select) {
    return varies(instruction.operands[0]) && may_be_zero(box_[instruction.operands[0]]);
  }
  if (!may_jump_[node]) {
    return is_stepwise(instruction.op) && varies(node);
  }
  const StepMap::Jump& jump = *std::ranges::find(map_->jumps, node, &StepMap::Jump::node);
  return may_be_zero(box_[jump.where]) && std::ranges::any_of(jump.deciders, varies);
}

Interval StepSolver::over_box(Node node) const {
  const Instruction& instruction = map_->tape.code[node];
  if (instruction.op == Op::constant) {
    return enclose(Rational(map_->tape.literals[instruction.index]));
  }
  const auto [a, b, c] = instruction.operands;
  return apply_exact(instruction.op, format_, box_[a], box_[b], box_[c]);
}

Interval StepSolver::at_centre(Node node) const {
  const Instruction& instruction = map_->tape.code[node];
  if (is_stepwise(instruction.op)) {
    return box_[node];
  }
  if (may_jump_[node] && is_undecided(node)) {
    return Interval::unknown();
  }
  const auto [a, b, c] = instruction.operands;
  return apply_exact(instruction.op, format_,
                     instruction.op == Op::select ? box_[a] : centre_image(a), centre_image(b),
                     centre_image(c));
}

ScaledBall StepSolver::slope_at(Node node) const {
  const Instruction& instruction = map_->tape.code[node];
  const ScaledBall& a = balls_[instruction.operands[0]];
  const ScaledBall& b = balls_[instruction.operands[1]];
  const ScaledBall& c = balls_[instruction.operands[2]];
  switch (instruction.op) {
  case Op::neg: return -a;
  case Op::add: return a + b;
  case Op::sub: return a - b;
  case Op::mul: return a * b;
  case Op::div: return a / b;
  case Op::max: return by_sign(a - b, a, b);
  case Op::select:
    if (a.is_zero()) {
      return c;
    }
    return a.sign() != 0 ? b : hull(b, c);
  default: return slope_by_intervals(instruction);
  }
}

ScaledBall StepSolver::slope_by_intervals(const Instruction& instruction) const {
  const PrecisionScope precision(slope_bits);
  std::array<Interval, 3> x;
  for (std::size_t k = 0; k < arity(instruction.op); ++k) {
    const Node operand = instruction.operands[k];
    x[k] = has_interval(operand) ? box_[operand] : balls_[operand].interval();
  }
  return ScaledBall(apply_exact(instruction.op, format_, x[0], x[1], x[2]));
}

} // namespace ulpgauge
