#include "ulpgauge/tape/rounded_machine.hpp"

#include <algorithm>

#include "ulpgauge/number/rational.hpp"
#include "ulpgauge/support/map_vector.hpp"
#include "ulpgauge/tape/operations.hpp"

namespace ulpgauge {

Real apply_rounded(const Instruction& instruction, const Format& subject, const Real& a,
                   const Real& b, const Real& c) {
  const Format format = format_of(instruction.rounding, subject);
  switch (instruction.op) {
  case Op::eps: return round_to(Real::power_of_two(1 - subject.precision), format);
  case Op::tiny: return Real::power_of_two(subject.emin);
  case Op::neg: return -a;
  case Op::abs: return abs(a);
  case Op::ulp_base:
    if (!a.is_finite()) {
      return abs(a);
    }
    return Real::power_of_two(a.is_zero() ? subject.emin
                                          : std::max<long>(a.binade(), subject.emin));
  case Op::is_finite: return a.is_finite() ? 1 : 0;
  case Op::min: return b < a ? b : a;
  case Op::max: return a < b ? b : a;
  case Op::less: return a < b ? 1 : 0;
  case Op::less_equal: return a <= b ? 1 : 0;
  case Op::equal: return a == b ? 1 : 0;
  case Op::select: return a.is_zero() ? c : b;
  default: break;
  }
  Real result = Real::with_precision(format.precision);
  fit_range(result, evaluate(operation_of(instruction.op).mpfr, result, a, b, c, MPFR_RNDN),
            format);
  return result;
}

RoundedMachine::RoundedMachine(const Tape& tape, const Format& format)
    : tape_(&tape), format_(format), values_(tape.code.size()) {
  for (std::size_t n = 0; n < values_.size(); ++n) {
    const Instruction& instruction = tape.code[n];
    if (instruction.op == Op::constant && instruction.rounding != Rounding::exact) {
      values_[n] = round_to(Rational(tape.literals[instruction.index]),
                            format_of(instruction.rounding, format));
    }
  }
}

void RoundedMachine::run(std::span<const Real> inputs) {
  for (std::size_t n = 0; n < values_.size(); ++n) {
    const Instruction& instruction = tape_->code[n];
    if (instruction.rounding == Rounding::exact || instruction.op == Op::constant) {
      continue;
    }
    const auto [a, b, c] = instruction.operands;
    values_[n] = instruction.op == Op::input
                     ? inputs[instruction.index]
                     : apply_rounded(instruction, format_, values_[a], values_[b], values_[c]);
  }
}

std::vector<Real> RoundedMachine::outputs() const {
  return map_vector(tape_->outputs, [&](Node output) { return values_[output]; });
}

} // namespace ulpgauge
