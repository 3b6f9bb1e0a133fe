#include "ulpgauge/prove/coq/node_ranges.hpp"

#include <cmath>

#include "ulpgauge/number/rational.hpp"
#include "ulpgauge/reference/interval_machine.hpp"

namespace ulpgauge {
namespace {

/// Rounding is monotone, so the ends round to the ends.
Interval rounded_range(const Interval& exact, const Format& format) {
  if (!exact.is_bounded()) {
    return Interval::unknown();
  }
  const Real lower = round_to(exact.lower(), format);
  const Real upper = round_to(exact.upper(), format);
  return lower.is_finite() && upper.is_finite() ? Interval(lower, upper) : Interval::unknown();
}

Interval input_range(const DoubleInterval& range) {
  const bool is_proper = std::isfinite(range.lo) && std::isfinite(range.hi) && range.lo <= range.hi;
  return is_proper ? Interval(range.lo, range.hi) : Interval::unknown();
}

} // namespace

std::vector<Interval> node_ranges(const Tape& tape, const Format& format,
                                  std::span<const DoubleInterval> box) {
  std::vector<Interval> ranges(tape.code.size());
  for (std::size_t n = 0; n < ranges.size(); ++n) {
    const Instruction& instruction = tape.code[n];
    const auto [a, b, c] = instruction.operands;
    if (instruction.op == Op::input) {
      ranges[n] = input_range(box[instruction.index]);
    } else if (instruction.op == Op::constant) {
      ranges[n] = enclose(Rational(tape.literals[instruction.index]));
    } else {
      ranges[n] = apply_exact(instruction.op, format, ranges[a], ranges[b], ranges[c]);
    }
    if (instruction.rounding != Rounding::exact) {
      ranges[n] = rounded_range(ranges[n], format_of(instruction.rounding, format));
    }
  }
  return ranges;
}

} // namespace ulpgauge
