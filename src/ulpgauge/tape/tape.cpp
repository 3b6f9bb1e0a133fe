#include "ulpgauge/tape/tape.hpp"

#include <algorithm>

#include "ulpgauge/tape/builder.hpp"

namespace ulpgauge {

bool operands_fit(const Tape& tape, const Instruction& instruction, const Format& subject) {
  const Format format = format_of(instruction.rounding, subject);
  return std::all_of(
      instruction.operands.begin(), instruction.operands.begin() + arity(instruction.op),
      [&](Node node) { return format.includes(format_of(tape.code[node].rounding, subject)); });
}

Tape without_rounding(const Tape& tape) {
  TapeBuilder builder;
  const std::vector<Node> inputs = builder.inputs(tape.input_count);
  return builder.finish(builder.splice(tape, inputs, Rounding::exact));
}

} // namespace ulpgauge
