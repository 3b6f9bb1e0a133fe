#include "ulpgauge/prove/coq/syntax.hpp"

#include <utility>

#include <fmt/core.h>

#include "ulpgauge/support/map_vector.hpp"
#include "ulpgauge/tape/operations.hpp"

namespace ulpgauge::coq {
namespace {

constexpr std::size_t longest_term = 100'000;

/// Null for the operations that are not a single constructor.
const char* constructor(Op op) {
  switch (op) {
  case Op::neg: return "Neg";
  case Op::abs: return "Abs";
  case Op::sqrt: return "Sqrt";
  case Op::is_finite: return "IsFinite";
  case Op::add: return "Add";
  case Op::sub: return "Sub";
  case Op::mul: return "Mul";
  case Op::div: return "Div";
  case Op::min: return "Min";
  case Op::max: return "Max";
  case Op::less: return "Less";
  case Op::less_equal: return "LessEqual";
  case Op::equal: return "Equal";
  case Op::select: return "Select";
  default: return nullptr;
  }
}

bool needs_rounding(const Tape& tape, const Instruction& instruction) {
  if (instruction.op == Op::convert) {
    return !includes(instruction.rounding, tape.code[instruction.operands[0]].rounding);
  }
  return instruction.rounding != Rounding::exact && can_round(instruction.op);
}

/// The longer operand comes first, so that a sum taken left to right reads that way.
std::string commuted(const char* name, const std::string& a, const std::string& b) {
  const bool is_in_order = a.size() != b.size() ? a.size() > b.size() : a < b;
  return fmt::format("({} {} {})", name, is_in_order ? a : b, is_in_order ? b : a);
}

std::optional<std::string> unrounded(const Tape& tape, const Instruction& instruction,
                                     const std::vector<std::string>& terms) {
  const auto [a, b, c] = instruction.operands;
  switch (instruction.op) {
  case Op::input: return fmt::format("(Input {})", instruction.index);
  case Op::constant: return fmt::format("(Const ({}))", rational(tape.literals[instruction.index]));
  case Op::eps: return "Eps";
  case Op::tiny: return "Tiny";
  case Op::convert: return terms[a];
  case Op::add:
  case Op::mul: return commuted(constructor(instruction.op), terms[a], terms[b]);
  case Op::fma: return commuted("Add", commuted("Mul", terms[a], terms[b]), terms[c]);
  default: break;
  }
  const char* name = constructor(instruction.op);
  if (name == nullptr) {
    return std::nullopt;
  }
  std::string term = name;
  for (std::size_t k = 0; k < arity(instruction.op); ++k) {
    term += " " + terms[instruction.operands[k]];
  }
  return "(" + term + ")";
}

} // namespace

std::string rational(const std::string& literal) {
  const std::size_t slash = literal.find('/');
  return slash == std::string::npos ? literal
                                    : literal.substr(0, slash) + " # " + literal.substr(slash + 1);
}

std::optional<std::vector<std::string>> expressions(const Tape& tape) {
  std::vector<std::string> terms;
  for (const Instruction& instruction : tape.code) {
    std::optional<std::string> term = unrounded(tape, instruction, terms);
    if (!term || term->size() > longest_term || is_fixed(instruction.rounding)) {
      return std::nullopt;
    }
    if (needs_rounding(tape, instruction)) {
      const bool is_wide = instruction.rounding == Rounding::wide;
      term = fmt::format("({} {})", is_wide ? "Wide" : "Subject", *term);
    }
    terms.push_back(std::move(*term));
  }
  return map_vector(tape.outputs, [&](Node output) { return terms[output]; });
}

} // namespace ulpgauge::coq
