#include "ulpgauge/reference/box_machine.hpp"

#include <algorithm>

#include "ulpgauge/number/rational.hpp"
#include "ulpgauge/reference/progress.hpp"
#include "ulpgauge/tape/flushing.hpp"
#include "ulpgauge/tape/operations.hpp"

namespace ulpgauge {
namespace {

/// Takes in zero if `format` could flush some number of `x`.
Interval with_flushed(const Interval& x, const Format& format) {
  return format.flushes && abs(x).lower() <= Real::power_of_two(format.emin) ? hull(x, 0) : x;
}

/// Rounding to nearest is monotone, so it takes the ends to the ends.
Interval rounded_to(const Interval& x, const Format& format) {
  const Real lo = round_to(x.lower(), format);
  const Real hi = round_to(x.upper(), format);
  return x.is_bounded() && lo.is_finite() && hi.is_finite() ? with_flushed({lo, hi}, format)
                                                            : Interval::unknown();
}

} // namespace

BoxMachine::BoxMachine(const Tape& tape, const Format& format)
    : tape_(&tape), format_(format), values_(tape.code.size()),
      work_of_run_(exact_work(tape, PrecisionScope::current()) + 2 * rounded_work(tape, format)) {
  for (std::size_t n = 0; n < values_.size(); ++n) {
    const Instruction& instruction = tape.code[n];
    if (instruction.op == Op::constant) {
      values_[n] = enclose(Rational(tape.literals[instruction.index]));
      if (instruction.rounding != Rounding::exact) {
        values_[n] = rounded_to(values_[n], arithmetic_of(instruction.rounding, format));
      }
    }
    is_condition_.push_back(is_condition(instruction));
  }
}

bool BoxMachine::is_condition(const Instruction& instruction) const {
  const auto [a, b, c] = instruction.operands;
  switch (instruction.op) {
  case Op::constant:
    return tape_->literals[instruction.index] == "0" || tape_->literals[instruction.index] == "1";
  case Op::convert: return is_condition_[a];
  case Op::min:
  case Op::max: return is_condition_[a] && is_condition_[b];
  case Op::select: return is_condition_[b] && is_condition_[c];
  case Op::sub: // The negation, 1 - b.
    return tape_->code[a].op == Op::constant && values_[a].lower() == 1 && is_condition_[a] &&
           is_condition_[b];
  default: return operation_of(instruction.op).result == Operation::truth;
  }
}

void BoxMachine::run(std::span<const Interval> box) {
  work_ += work_of_run_;
  for (std::size_t n = 0; n < values_.size(); ++n) {
    const Instruction& instruction = tape_->code[n];
    const auto [a, b, c] = instruction.operands;
    if (instruction.op == Op::input) {
      values_[n] = box[instruction.index];
    } else if (instruction.op == Op::select) {
      values_[n] = branch(instruction);
    } else if (instruction.op != Op::constant) {
      values_[n] = instruction.rounding == Rounding::exact
                       ? apply_exact(instruction.op, format_, values_[a], values_[b], values_[c])
                       : rounded(instruction);
    }
  }
}

/// `a and b` is select(a, b, a), and `a or b` is select(a, a, b). An arm that repeats the condition
/// is known wherever it is taken.
Interval BoxMachine::branch(const Instruction& instruction) const {
  const auto [a, b, c] = instruction.operands;
  const Interval value =
      select(values_[a] != 0, b == a && is_condition_[a] ? 1 : values_[b], c == a ? 0 : values_[c]);
  return instruction.rounding == Rounding::exact || value.is_bounded() ? value
                                                                       : Interval::unknown();
}

Interval BoxMachine::rounded(const Instruction& instruction) const {
  const Operation& row = operation_of(instruction.op);
  std::array<Interval, 3> read;
  bool are_finite = true;
  bool may_be_zero = false;
  for (std::size_t k = 0; k < row.arity; ++k) {
    const Node node = instruction.operands[k];
    read[k] = with_flushed(values_[node], arithmetic_of(tape_->code[node].rounding, format_));
    are_finite = are_finite && read[k].is_bounded();
    may_be_zero = may_be_zero || read[k].contains(0);
  }
  const bool is_truth = row.result == Operation::truth;
  // A function that jumps may tell the two zeros apart, and real numbers have one.
  if (!are_finite || (may_be_zero && !is_truth && !row.jump.empty())) {
    return is_truth ? Interval(0, 1) : Interval::unknown();
  }
  // One object twice makes a product a square.
  const Interval& second = read[instruction.operands[1] == instruction.operands[0] ? 0 : 1];
  return rounded_to(apply_exact(instruction.op, format_, read[0], second, read[2]),
                    arithmetic_of(instruction.rounding, format_));
}

Real split_point(const Real& lo, const Real& hi, const Format& format) {
  if (lo == hi) {
    return lo;
  }
  if (lo < 0) {
    return hi > 0 ? Real() : -split_point(-hi, -lo, format);
  }
  const long lowest = lo.is_zero() ? format.emin - format.precision : lo.binade();
  if (hi.binade() - lowest >= 2) {
    return Real::power_of_two(lowest + (hi.binade() - lowest) / 2);
  }
  const PrecisionScope exact(format.precision + 4);
  return round_to(Interval(lo, hi).midpoint(), format);
}

} // namespace ulpgauge
