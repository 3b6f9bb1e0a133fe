#pragma once

#include <optional>
#include <vector>

#include "ulpgauge/number/rational.hpp"
#include "ulpgauge/reference/vector/plan.hpp"
#include "ulpgauge/tape/rounded_machine.hpp"

namespace ulpgauge::lanes {

/// Plans the rounded instructions of a tape: those of binary32 in floats, and all others in
/// doubles.
class RoundedPlanner {
public:
  RoundedPlanner(const Tape& tape, Plan& plan)
      : tape_(&tape), plan_(&plan), planes_(tape.code.size()), is_continued_(tape.code.size()) {
    for (const Instruction& instruction : tape.code) {
      if (is_sum(instruction)) {
        for (const Node node :
             std::span(instruction.operands).first(instruction.op == Op::add ? 2 : 1)) {
          is_continued_[node] =
              is_continued_[node] || tape.code[node].rounding == instruction.rounding;
        }
      }
    }
  }

  /// Its operands must have been added.
  ///
  /// A product or a short sum with one reader is deferred, so that the reader can merge it into its
  /// own step. Its operands are planned now, except the sum that it continues and its products, so
  /// that planning it later recurses only a few levels, however deep the tape.
  void add(Node node, bool has_one_reader) {
    const Instruction& instruction = tape_->code[node];
    const bool is_emulated = format_of(instruction.rounding, plan_->format).emulated;
    if (is_emulated && plan_->unsafe_lanes == zeros) {
      plan_->unsafe_lanes = plan_->constants.emplace_back(plan_->plane_count++, 0).first;
    }
    plan_->all_lanes_unsafe = plan_->all_lanes_unsafe || !runs_in_lanes(instruction);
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
    } else if (instruction.op == Op::mul && has_one_reader && !is_emulated) {
      held_as(instruction.operands[0], floats);
      held_as(instruction.operands[1], floats);
    } else if (is_sum(instruction) && has_one_reader && !is_emulated && is_continued_[node] &&
               summands_of(instruction).size() < longest_dot) {
      if (const Node last = summands_of(instruction).back().node; is_sum(tape_->code[last])) {
        held_as(last, floats);
      }
    } else {
      planes_[node][floats ? 1 : 0] = append_operation(instruction);
    }
  }

  Plane in_doubles(Node node) { return held_as(node, false); }
  /// An operation on planes of doubles.
  Plane apply(Op op, Plane a, Plane b = zeros) {
    return append({op, Rounding::subject}, false, {a, b});
  }

private:
  using Operands = std::array<Plane, longest_dot>;
  struct Summand {
    Node node = 0;
    bool subtracted = false;
  };

  static bool is_sum(const Instruction& instruction) {
    return instruction.op == Op::add || instruction.op == Op::sub;
  }

  [[nodiscard]] bool in_floats(const Instruction& instruction) const {
    return format_of(instruction.rounding, plan_->format) == Format::binary32();
  }

  /// The hardware has two formats. It would round a wider operand first, and so round twice.
  [[nodiscard]] bool runs_in_lanes(const Instruction& instruction) const {
    if (instruction.op == Op::input) {
      const Format format = format_of(instruction.rounding, plan_->format);
      return !is_fixed(instruction.rounding) || (format.fits_double() && !format.flushes);
    }
    const bool takes_any_format = instruction.op == Op::convert || instruction.op == Op::is_finite;
    return !(is_fixed(instruction.rounding) && format_of(instruction.rounding, {}).emulated) &&
           (takes_any_format || operands_fit(*tape_, instruction, plan_->format));
  }

  /// In the order in which they are added, including those of a deferred sum that this continues.
  [[nodiscard]] std::vector<Summand> summands_of(const Instruction& sum) const {
    const auto is_deferred_sum = [&](Node node) {
      return is_deferred(node) && is_sum(tape_->code[node]) &&
             tape_->code[node].rounding == sum.rounding;
    };
    Node start = sum.operands[0];
    Node last = sum.operands[1];
    if (sum.op == Op::add && !is_deferred_sum(start) && is_deferred_sum(last)) {
      std::swap(start, last);
    }
    std::vector<Summand> summands =
        is_deferred_sum(start) ? summands_of(tape_->code[start]) : std::vector<Summand>{{start}};
    summands.push_back({last, sum.op == Op::sub});
    return summands;
  }

  Plane append_sum(const Instruction& sum) {
    const bool floats = in_floats(sum);
    RoundedStep step;
    for (const auto [node, subtracted] : summands_of(sum)) {
      const Instruction& summand = tape_->code[node];
      const bool is_product =
          is_deferred(node) && summand.op == Op::mul && summand.rounding == sum.rounding;
      const unsigned k = step.summands++;
      step.operands.at(k) = held_as(is_product ? summand.operands[0] : node, floats);
      step.factors[k] = is_product ? held_as(summand.operands[1], floats) : zeros;
      step.products |= unsigned{is_product} << k;
      step.subtracted |= unsigned{subtracted} << k;
    }
    step.instruction = sum;
    step.in_floats = floats;
    return append(step);
  }

  Plane append_operation(const Instruction& instruction) {
    if (is_sum(instruction)) {
      return append_sum(instruction);
    }
    const bool floats = in_floats(instruction);
    Operands operands{};
    for (std::size_t k = 0; k < arity(instruction.op); ++k) {
      operands[k] = held_as(instruction.operands[k], floats);
    }
    return append(instruction, floats, operands);
  }

  Plane held_as(Node node, bool floats) {
    if (is_deferred(node)) {
      planes_[node][in_floats(tape_->code[node]) ? 1 : 0] = append_operation(tape_->code[node]);
    }
    std::optional<Plane>& wanted = planes_[node][floats ? 1 : 0];
    if (!wanted) {
      wanted = append({Op::convert, Rounding::subject}, floats, {*planes_[node][floats ? 0 : 1]});
    }
    return *wanted;
  }

  Plane append(const Instruction& instruction, bool floats, const Operands& operands) {
    return append({instruction, floats, zeros, operands});
  }

  Plane append(RoundedStep step) {
    step.result = plan_->plane_count++;
    plan_->steps.push_back(
        {Plan::Kind::rounded, static_cast<std::uint32_t>(plan_->rounded_steps.size())});
    plan_->rounded_steps.push_back(step);
    return step.result;
  }

  Plane constant(const Instruction& instruction) {
    const Real value = instruction.op == Op::constant
                           ? round_to(Rational(tape_->literals[instruction.index]),
                                      format_of(instruction.rounding, plan_->format))
                           : apply_rounded(instruction, plan_->format, {}, {}, {});
    if (Real(value.to_double()) != value) {
      plan_->all_lanes_unsafe = true;
    }
    return append_constant(*plan_, value.to_double());
  }

  [[nodiscard]] bool is_deferred(Node node) const { return !planes_[node][0] && !planes_[node][1]; }

  const Tape* tape_;
  Plan* plan_;
  /// For each node, its plane of doubles and its plane of floats. A product or a short sum with one
  /// reader has neither until that reader comes, which may do the work itself.
  std::vector<std::array<std::optional<Plane>, 2>> planes_;
  /// For each node, whether a sum of its own rounding adds something to it.
  std::vector<bool> is_continued_;
};

} // namespace ulpgauge::lanes
