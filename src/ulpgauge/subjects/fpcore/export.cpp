// Each operation gets a binding of its own in one let*, so shared work stays shared and the
// nesting stays flat.
#include <algorithm>
#include <bit>
#include <cmath>

#include <fmt/core.h>

#include "ulpgauge/model/column_formats.hpp"
#include "ulpgauge/number/numeral.hpp"
#include "ulpgauge/number/rational.hpp"
#include "ulpgauge/subjects/fpcore/core.hpp"
#include "ulpgauge/support/error.hpp"
#include "ulpgauge/support/text.hpp"
#include "ulpgauge/tape/builder.hpp"
#include "ulpgauge/tape/operations.hpp"

namespace ulpgauge::fpcore {
namespace {

std::string precision_of(const Format& format) {
  if (format.flushes) {
    throw InputError("FPCore has no precision that flushes to zero, as " + format.name() + " does");
  }
  if (!format.emulated) {
    return format.name();
  }
  const auto binades = static_cast<unsigned>(format.emax + 1);
  if (!std::has_single_bit(binades) || format.emin != 1 - format.emax) {
    throw InputError("FPCore has no precision with this format's range of exponents");
  }
  const int exponent_bits = std::countr_zero(binades) + 1;
  return fmt::format("(float {} {})", exponent_bits, exponent_bits + format.precision);
}

std::string string_of(std::string_view text) {
  std::string result = "\"";
  for (const char letter : printable(text)) {
    result += letter == '"' || letter == '\\' ? std::string{'\\', letter} : std::string{letter};
  }
  return result + '"';
}

/// Exact: in decimal where that is short, and else in hex.
std::string numeral_of(double x) {
  return std::abs(x) < 1e6 && x * 256 == std::floor(x * 256) ? fmt::format("{}", x) : to_hex(x);
}

std::string precondition_of(const std::vector<std::string>& names,
                            std::span<const DoubleInterval> box) {
  std::vector<std::string> limits;
  for (std::size_t i = 0; i < box.size(); ++i) {
    const std::string lo = std::isfinite(box[i].lo) ? numeral_of(box[i].lo) + " " : "";
    const std::string hi = std::isfinite(box[i].hi) ? " " + numeral_of(box[i].hi) : "";
    if (!lo.empty() || !hi.empty()) {
      limits.push_back(fmt::format("(<= {}{}{})", lo, names[i], hi));
    }
  }
  return limits.empty() ? "" : "\n :pre (and " + join(limits, "\n           ") + ")";
}

std::string declarations_of(const std::vector<Group>& inputs) {
  std::vector<std::string> arguments;
  for (const Group& group : inputs) {
    for (const std::string& column : group.columns) {
      arguments.push_back(
          group.format ? fmt::format("(! :precision {} {})", precision_of(*group.format), column)
                       : column);
    }
  }
  return join(arguments, " ");
}

bool is_comparison(Op op) { return operation_of(op).result == Operation::truth; }

[[noreturn]] void refuse(const Instruction& instruction) {
  throw InputError("FPCore has no form for this " + std::string(name_of(instruction.op)));
}

class BodyWriter {
public:
  BodyWriter(const Tape& tape, const Format& format, const std::vector<std::string>& arguments)
      : tape_(&tape), format_(format), arguments_(&arguments) {
    for (const Instruction& instruction : tape.code) {
      has_wide_ = has_wide_ || instruction.rounding == Rounding::wide;
      has_fixed_ =
          has_fixed_ || is_fixed(instruction.rounding) ||
          (instruction.op == Op::ldexp && tape.code[instruction.operands[1]].op != Op::constant);
    }
  }

  std::string write() {
    std::vector<std::string> bindings;
    for (const Instruction& instruction : tape_->code) {
      std::string text = expression(instruction);
      if (instruction.op != Op::input &&
          (instruction.rounding != Rounding::subject || needs_own_precision(instruction))) {
        text = fmt::format("(! :precision {} {})",
                           precision_of(format_of(instruction.rounding, format_)), text);
      }
      if (arity(instruction.op) > 0 && !is_comparison(instruction.op)) {
        // No column starts with a percent sign.
        std::string name = fmt::format("%{}", bindings.size() + 1);
        bindings.push_back(fmt::format("[{} {}]", name, text));
        text = std::move(name);
      }
      texts_.push_back(std::move(text));
    }
    const std::string result = number(tape_->outputs[0]);
    return bindings.empty()
               ? result
               : fmt::format("(let* ({})\n   {})", join(bindings, "\n        "), result);
  }

private:
  /// A constant is written where it is read, so inside an annotation it would take that precision.
  [[nodiscard]] bool needs_own_precision(const Instruction& leaf) const {
    if (arity(leaf.op) != 0) {
      return false;
    }
    bool is_inexact = can_round(leaf.op);
    if (leaf.op == Op::constant) {
      const Rational value(tape_->literals[leaf.index]);
      is_inexact = round_to(value, format_, MPFR_RNDD) != round_to(value, format_, MPFR_RNDU);
    }
    return has_fixed_ || (has_wide_ && is_inexact);
  }

  /// On a tape a condition is a number, and in FPCore it is not.
  [[nodiscard]] std::string number(Node node) const {
    return is_comparison(tape_->code[node].op) ? "(if " + texts_[node] + " 1 0)" : texts_[node];
  }
  [[nodiscard]] std::string condition(Node node) const {
    return is_comparison(tape_->code[node].op) ? texts_[node] : "(!= " + texts_[node] + " 0)";
  }

  [[nodiscard]] std::string call(const Instruction& instruction) const {
    std::string text(operation_of(instruction.op).fpcore);
    if (text.empty()) {
      refuse(instruction);
    }
    for (std::size_t k = 0; k < arity(instruction.op); ++k) {
      text += " " + number(instruction.operands[k]);
    }
    return arity(instruction.op) == 0 ? text : "(" + text + ")";
  }

  /// FPCore has no ldexp, but a product with an exact power of two also rounds once. The exponent
  /// stops where every result has overflowed or vanished.
  [[nodiscard]] std::string power_of_two(const Instruction& ldexp) const {
    const Instruction& exponent = tape_->code[ldexp.operands[1]];
    const Format from = format_of(tape_->code[ldexp.operands[0]].rounding, format_);
    const Format to = format_of(ldexp.rounding, format_);
    const int reach =
        2 + std::max(from.emax - to.emin + to.precision, to.emax - from.emin + from.precision);
    const Format roomy = Format::ieee(reach < Format::binary128().emax ? 15 : 20, 113);
    if (reach >= roomy.emax) {
      refuse(ldexp);
    }
    if (exponent.op != Op::constant) {
      return fmt::format("(! :precision {0} (let ([n (trunc {1})]) "
                         "(exp2 (if (< n -{2}) -{2} (if (< {2} n) {2} n)))))",
                         precision_of(roomy), number(ldexp.operands[1]), reach);
    }
    const Real value =
        round_to(Rational(tape_->literals[exponent.index]), format_of(exponent.rounding, format_));
    const long n = std::clamp<long>(mpfr_get_si(value.get(), MPFR_RNDZ), -reach, reach);
    return to.emin <= n && n <= to.emax
               ? fmt::format("0x1p{}", n)
               : fmt::format("(! :precision {} (exp2 {}))", precision_of(roomy), n);
  }

  [[nodiscard]] std::string expression(const Instruction& instruction) const {
    const auto [a, b, c] = instruction.operands;
    if (instruction.rounding == Rounding::exact) {
      refuse(instruction);
    }
    switch (instruction.op) {
    case Op::input: return (*arguments_)[instruction.index];
    case Op::constant: return tape_->literals[instruction.index];
    case Op::eps: return fmt::format("0x1p{}", 1 - format_.precision);
    case Op::tiny: return fmt::format("0x1p{}", format_.emin);
    case Op::ulp_base:
      return fmt::format("(! :precision real (pow 2 (floor (log2 (fmax (fabs {}) 0x1p{})))))",
                         number(a), format_.emin);
    // Not fmin and fmax, which differ from ours on NaN.
    case Op::min: return fmt::format("(if (< {1} {0}) {1} {0})", number(a), number(b));
    case Op::max: return fmt::format("(if (< {0} {1}) {1} {0})", number(a), number(b));
    case Op::select: return fmt::format("(if {} {} {})", condition(a), number(b), number(c));
    case Op::ldexp: return fmt::format("(* {} {})", number(a), power_of_two(instruction));
    default: return call(instruction);
    }
  }

  const Tape* tape_;
  Format format_;
  const std::vector<std::string>* arguments_;
  bool has_wide_ = false;
  bool has_fixed_ = false;
  /// What stands for each node so far.
  std::vector<std::string> texts_;
};

} // namespace

std::string export_cores(const Kernel& kernel, const Format& format,
                         std::span<const DoubleInterval> box) {
  if (!kernel.is_on_tapes()) {
    throw InputError(quote(kernel.name) + " is a loop or compiled code, and has no tape to export");
  }
  const std::vector<std::string> arguments = columns_of(kernel.inputs);
  const std::vector<std::string> outputs = columns_of(kernel.outputs);
  TapeBuilder builder;
  const std::vector<Node> results =
      builder.splice(kernel.subject.tape(), add_columns(builder, kernel.inputs));
  const std::string summary =
      kernel.summary + (kernel.termination ? " (only where its loops end within the passes written "
                                             "out here, its assertions hold, and "
                                             "its indices and integers stay in range)"
                                           : "");
  std::vector<std::string> cores;
  for (std::size_t k = 0; k < outputs.size(); ++k) {
    const Tape tape = builder.finish({&results[k], 1});
    cores.push_back(
        fmt::format("(FPCore ({})\n :name {}\n :description {}\n :precision {}{}\n {})\n",
                    declarations_of(kernel.inputs), string_of(kernel.name + "." + outputs[k]),
                    string_of(summary), precision_of(format), precondition_of(arguments, box),
                    BodyWriter(tape, format, arguments).write()));
  }
  return join(cores, "\n");
}

} // namespace ulpgauge::fpcore
