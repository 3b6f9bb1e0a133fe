#include "ulpgauge/subjects/skeleton/chain/range_machine.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "ulpgauge/reference/interval_machine.hpp"

namespace ulpgauge::chain {
namespace {

constexpr double nan = std::numeric_limits<double>::quiet_NaN();
constexpr DoubleInterval unknown{nan, nan};

/// At least a step of x, subnormals included.
double step(double x) { return std::abs(x) * 0x1p-52 + std::numeric_limits<double>::min(); }
DoubleInterval around(double lo, double hi) { return {lo - step(lo), hi + step(hi)}; }
DoubleInterval negated(const DoubleInterval& a) { return {-a.hi, -a.lo}; }
bool is_zero(const DoubleInterval& a) { return a.lo == 0 && a.hi == 0; }
DoubleInterval truth(bool holds, bool fails) {
  return holds ? DoubleInterval{1, 1} : fails ? DoubleInterval{0, 0} : unknown;
}

/// a + b, rounded down. Knuth's TwoSum tells which way the sum went.
double sum_down(double a, double b) {
  const double sum = a + b;
  const double taken = sum - a;
  return (a - (sum - taken)) + (b - taken) >= 0 ? sum : sum - step(sum);
}

/// A product or a quotient is largest and smallest at corners, and keeps a known sign.
template <class Operation>
DoubleInterval corners(const DoubleInterval& a, const DoubleInterval& b, Operation operation) {
  const auto [lo, hi] = std::minmax(
      {operation(a.lo, b.lo), operation(a.lo, b.hi), operation(a.hi, b.lo), operation(a.hi, b.hi)});
  const DoubleInterval result = around(lo, hi);
  const bool is_positive = (a.lo >= 0 && b.lo >= 0) || (a.hi <= 0 && b.hi <= 0);
  return {is_positive ? std::max(result.lo, 0.0) : result.lo, result.hi};
}

DoubleInterval magnitude(const DoubleInterval& a) {
  return {std::max({a.lo, -a.hi, 0.0}), std::max(-a.lo, a.hi)};
}

DoubleInterval root(const DoubleInterval& a) {
  const DoubleInterval result = around(std::sqrt(a.lo), std::sqrt(a.hi));
  return is_zero(a) ? a : DoubleInterval{a.lo == 0 ? 0 : result.lo, result.hi};
}

DoubleInterval exact_step(Op op, const DoubleInterval& a, const DoubleInterval& b,
                          const DoubleInterval& c) {
  switch (op) {
  case Op::convert: return a;
  case Op::neg: return negated(a);
  case Op::abs: return magnitude(a);
  case Op::sqrt: return root(a);
  case Op::is_finite: return {1, 1};
  case Op::add: return add_outward(a, b);
  case Op::sub: return add_outward(a, negated(b));
  case Op::mul:
    return is_zero(a) || is_zero(b) ? DoubleInterval{0, 0} : corners(a, b, std::multiplies());
  case Op::div: return b.lo <= 0 && b.hi >= 0 ? unknown : corners(a, b, std::divides());
  case Op::min: return {std::min(a.lo, b.lo), std::min(a.hi, b.hi)};
  case Op::max: return {std::max(a.lo, b.lo), std::max(a.hi, b.hi)};
  case Op::less: return truth(a.hi < b.lo, a.lo >= b.hi);
  case Op::less_equal: return truth(a.hi <= b.lo, a.lo > b.hi);
  case Op::equal: return truth(a.lo == a.hi && a == b, a.hi < b.lo || b.hi < a.lo);
  case Op::select: return is_zero(a) ? c : magnitude(a).lo > 0 ? b : unknown;
  default: return unknown;
  }
}

/// Only what translation_composition needs. For these operations, rounding twice is harmless.
DoubleInterval rounded_step(const Instruction& instruction, double a, double b) {
  double value = nan;
  switch (instruction.op) {
  case Op::convert: value = a; break;
  case Op::abs: value = std::abs(a); break;
  case Op::add: value = a + b; break;
  case Op::mul: value = a * b; break;
  case Op::div: value = a / b; break;
  case Op::min: value = std::min(a, b); break;
  case Op::max: value = std::max(a, b); break;
  default: break;
  }
  value = instruction.rounding == Rounding::subject ? static_cast<float>(value) : value;
  return {value, value};
}

bool is_constant(const Instruction& instruction) {
  return arity(instruction.op) == 0 && instruction.op != Op::input;
}

} // namespace

DoubleInterval add_outward(const DoubleInterval& a, const DoubleInterval& b) {
  return {sum_down(a.lo, b.lo), -sum_down(-a.hi, -b.hi)};
}

RangeMachine::RangeMachine(const Tape& tape) : tape_(&tape), values_(tape.code.size()) {
  Tape constants{.literals = tape.literals};
  for (const Instruction& instruction : tape.code) {
    if (is_constant(instruction)) {
      constants.outputs.push_back(static_cast<Node>(constants.code.size()));
      constants.code.push_back(instruction);
    }
  }
  IntervalMachine machine(constants, Format::binary32());
  machine.load({});
  machine.enclose();
  Node next = 0;
  for (std::size_t n = 0; n < tape.code.size(); ++n) {
    if (is_constant(tape.code[n])) {
      const Interval& value = machine.enclosure(next++);
      values_[n] = {value.lower().to_double(MPFR_RNDD), value.upper().to_double(MPFR_RNDU)};
    }
  }
}

bool RangeMachine::run(std::span<const DoubleInterval> inputs) {
  for (std::size_t n = 0; n < values_.size(); ++n) {
    const Instruction& instruction = tape_->code[n];
    const auto [a, b, c] = instruction.operands;
    if (instruction.op == Op::input) {
      values_[n] = inputs[instruction.index];
    } else if (is_constant(instruction)) {
      // Set by the constructor.
    } else if (instruction.rounding != Rounding::exact) {
      values_[n] = rounded_step(instruction, values_[a].lo, values_[b].lo);
    } else if (instruction.op == Op::mul && a == b) {
      values_[n] = exact_step(Op::mul, magnitude(values_[a]), magnitude(values_[a]), {});
    } else {
      values_[n] = exact_step(instruction.op, values_[a], values_[b], values_[c]);
    }
    if (!std::isfinite(values_[n].lo) || !std::isfinite(values_[n].hi)) {
      return false;
    }
  }
  return true;
}

} // namespace ulpgauge::chain
