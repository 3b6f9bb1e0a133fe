#include "ulpgauge/tape/tape.hpp"

#include "ulpgauge/tape/builder.hpp"

namespace ulpgauge {

std::string_view name_of(Op op) {
  constexpr std::array names{
      "input", "constant", "eps",  "tiny",  "pi",       "convert",    "neg",   "abs", "sqrt",
      "sin",   "cos",      "asin", "acos",  "ulp_base", "is_finite",  "add",   "sub", "mul",
      "div",   "min",      "max",  "atan2", "less",     "less_equal", "equal", "fma", "select"};
  static_assert(names.size() == static_cast<std::size_t>(Op::select) + 1);
  return names.at(static_cast<std::size_t>(op));
}

Tape without_rounding(const Tape& tape) {
  TapeBuilder builder;
  const std::vector<Node> inputs = builder.inputs(tape.input_count);
  return builder.finish(builder.splice(tape, inputs, Rounding::exact));
}

} // namespace ulpgauge
