#include "ulpgauge/tape/rounded_machine.hpp"

#include <algorithm>
#include <stdexcept>

#include "ulpgauge/number/rational.hpp"
#include "ulpgauge/number/rounded.hpp"

namespace ulpgauge {

Real apply_rounded(const Instruction& instruction, const Format& subject, const Real& a,
                   const Real& b, const Real& c) {
  const Format format = format_of(instruction.rounding, subject);
  switch (instruction.op) {
  case Op::eps: return round_to(Real::power_of_two(1 - subject.precision), format);
  case Op::tiny: return Real::power_of_two(subject.emin);
  case Op::pi: return rounded(format, mpfr_const_pi);
  case Op::convert: return round_to(a, format);
  case Op::neg: return -a;
  case Op::abs: return abs(a);
  case Op::sqrt: return rounded(format, mpfr_sqrt, a);
  case Op::sin: return rounded(format, mpfr_sin, a);
  case Op::cos: return rounded(format, mpfr_cos, a);
  case Op::asin: return rounded(format, mpfr_asin, a);
  case Op::acos: return rounded(format, mpfr_acos, a);
  case Op::ulp_base:
    if (!a.is_finite()) {
      return abs(a);
    }
    return Real::power_of_two(a.is_zero() ? subject.emin
                                          : std::max<long>(a.binade(), subject.emin));
  case Op::is_finite: return a.is_finite() ? 1 : 0;
  case Op::add: return rounded(format, mpfr_add, a, b);
  case Op::sub: return rounded(format, mpfr_sub, a, b);
  case Op::mul: return rounded(format, mpfr_mul, a, b);
  case Op::div: return rounded(format, mpfr_div, a, b);
  case Op::min: return b < a ? b : a;
  case Op::max: return a < b ? b : a;
  case Op::atan2: return rounded(format, mpfr_atan2, a, b);
  case Op::less: return a < b ? 1 : 0;
  case Op::less_equal: return a <= b ? 1 : 0;
  case Op::equal: return a == b ? 1 : 0;
  case Op::fma: return rounded(format, mpfr_fma, a, b, c);
  case Op::select: return a.is_zero() ? c : b;
  case Op::input:
  case Op::constant: break;
  }
  throw std::logic_error("inputs and constants are not operations");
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
  std::vector<Real> result;
  result.reserve(tape_->outputs.size());
  for (const Node output : tape_->outputs) {
    result.push_back(values_[output]);
  }
  return result;
}

} // namespace ulpgauge
