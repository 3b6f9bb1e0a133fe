#include "ulpgauge/study/explain/real_values.hpp"

#include <algorithm>
#include <cmath>

#include "ulpgauge/study/explain/output_error.hpp"

namespace ulpgauge::explain {
namespace {

/// The most leading bits that a computed value has right, unless it has all.
long deepest_error(const Tape& tape, const Format& format, std::span<const Real> inputs,
                   std::span<const Real> real) {
  RoundedMachine machine(tape, format);
  machine.run(inputs);
  long most = format.precision;
  for (Node n = 0; n < real.size(); ++n) {
    const Real error = difference(machine.value(n), real[n]);
    if (error.is_finite() && !error.is_zero() && !real[n].is_zero()) {
      most = std::max(most, real[n].binade() - error.binade());
    }
  }
  return most;
}

} // namespace

Real apply_finely(Op op, const Format& fine, const Format& format, const Real& a, const Real& b,
                  const Real& c) {
  return apply_rounded({op, fixed_rounding(fine)}, format, a, b, c);
}

RealValues::RealValues(const Tape& tape, const Format& format, std::span<const Real> inputs,
                       int bits) {
  // Unlike `without_rounding`, this keeps every node in its place.
  Tape unrounded = tape;
  for (Node n = 0; n < tape.code.size(); ++n) {
    Instruction& instruction = unrounded.code[n];
    instruction.rounding = instruction.op == Op::input ? instruction.rounding : Rounding::exact;
    unrounded.outputs.push_back(n);
  }
  IntervalMachine machine(unrounded, format);
  machine.load(inputs);
  const int precision = enclose_until(machine, format, {}, [&] {
    const Interval& output = machine.enclosure(tape.outputs[0]);
    return output.existence() == Existence::none || is_known_to(output, bits);
  });
  fine = {2 * precision, 1 - Format::max_exponent, Format::max_exponent, true};
  const Format coarse{format.precision, fine.emin, fine.emax, true};

  const PrecisionScope midpoints(fine.precision);
  for (Node n = 0; n < tape.code.size(); ++n) {
    const Interval& enclosure = machine.enclosure(n);
    const Op op = tape.code[n].op;
    const auto [a, b, c] = tape.code[n].operands;
    if (arity(op) == 0 || is_known_to(enclosure, bits)) {
      const Real middle = enclosure.midpoint();
      const Real rounded = round_to(middle, coarse);
      values.push_back(enclosure.contains(rounded) ? rounded : middle);
      continue;
    }
    const bool may_cancel = op == Op::add || op == Op::sub || op == Op::fma;
    const bool is_zero = may_cancel && enclosure.is_bounded() && enclosure.contains(0) &&
                         is_known_to(machine.enclosure(b), bits);
    const Real value =
        is_zero ? Real() : apply_finely(op, fine, format, values[a], values[b], values[c]);
    const bool has_value = value.is_finite() && enclosure.existence() != Existence::none;
    values.push_back(has_value ? value : std::nan(""));
  }
  // Intervals widen along a long tape, and so may have needed far more bits than points do.
  const long enough = 2 * (deepest_error(tape, format, inputs, values) + bits);
  fine.precision = static_cast<int>(std::min<long>(fine.precision, enough));
}

} // namespace ulpgauge::explain
