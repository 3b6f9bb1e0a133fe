#include "ulpgauge/measure/precondition.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "ulpgauge/reference/interval_machine.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge {
namespace {

/// Whether a condition holds just where all its operands do. `a and b` is select(a, b, a).
bool is_conjunction(const Instruction& condition) {
  return condition.op == Op::min || condition.op == Op::convert ||
         (condition.op == Op::select && condition.operands[0] == condition.operands[2]);
}

class BoxReader {
public:
  BoxReader(const Tape& condition, const Format& format)
      : tape_(&condition), format_(format), machine_(condition, format),
        varies_(condition.code.size()) {
    for (std::size_t n = 0; n < varies_.size(); ++n) {
      const Instruction& instruction = condition.code[n];
      varies_[n] = instruction.op == Op::input;
      for (std::size_t k = 0; k < arity(instruction.op); ++k) {
        varies_[n] = varies_[n] || varies_[instruction.operands[k]];
      }
    }
    machine_.load(std::vector<Real>(condition.input_count));
    machine_.enclose();
  }

  void narrow(AllowedBox& box) const {
    std::vector<bool> is_conjunct(varies_.size());
    is_conjunct[tape_->outputs[0]] = true;
    for (std::size_t n = is_conjunct.size(); n-- > 0;) {
      const Instruction& instruction = tape_->code[n];
      if (is_conjunct[n] && is_conjunction(instruction)) {
        for (std::size_t k = 0; k < arity(instruction.op); ++k) {
          is_conjunct[instruction.operands[k]] = true;
        }
      } else if (is_conjunct[n] && !narrow(instruction, box.ranges)) {
        box.is_whole = false;
      }
    }
  }

private:
  /// Gives whether the ranges now say all that the comparison does.
  bool narrow(const Instruction& comparison, std::vector<AllowedRange>& ranges) const {
    const Op op = comparison.op;
    if (op != Op::less && op != Op::less_equal && op != Op::equal) {
      return false;
    }
    const bool is_on_left = varies_[comparison.operands[0]];
    const Instruction& side = tape_->code[comparison.operands[is_on_left ? 0 : 1]];
    const bool limits_size = side.op == Op::abs && is_on_left && op != Op::equal;
    const Instruction& input = limits_size ? tape_->code[side.operands[0]] : side;
    const Node other = comparison.operands[is_on_left ? 1 : 0];
    const Interval limit = tape_->code[other].rounding == Rounding::exact
                               ? machine_.enclosure(other)
                               : Interval(machine_.point(other));
    if (input.op != Op::input || varies_[other] || !limit.is_bounded()) {
      return false;
    }
    // Where the limit's enclosure leaves a number in doubt, the range keeps it.
    bool is_exact = true;
    const auto last_within = [&](const Interval& end) {
      Real last = last_number(end.upper(), op == Op::less);
      is_exact = is_exact && last == last_number(end.lower(), op == Op::less);
      return last;
    };
    AllowedRange& range = ranges[input.index];
    if (is_on_left || op == Op::equal) {
      range.hi = std::min(range.hi, plus_zero(last_within(limit)));
    }
    if (!is_on_left || op == Op::equal || limits_size) {
      range.lo = std::max(range.lo, plus_zero(-last_within(limits_size ? limit : -limit)));
    }
    return is_exact;
  }

  /// The format's largest number that is at most `limit`, or below it.
  [[nodiscard]] Real last_number(const Real& limit, bool is_strict) const {
    Real last = round_to(limit, format_, MPFR_RNDD);
    if (is_strict && last == limit) {
      mpfr_nextbelow(last.get());
    }
    return round_to(last, format_, MPFR_RNDD);
  }

  static Real plus_zero(const Real& x) { return x.is_zero() ? Real() : x; }

  const Tape* tape_;
  Format format_;
  IntervalMachine machine_;
  std::vector<bool> varies_;
};

} // namespace

std::string AllowedRange::obstacle(const std::string& column, const Format& format) const {
  if (lo > hi) {
    return fmt::format("no {} number lies in the range of {}", format.name(), quote(column));
  }
  return lo.is_finite() && hi.is_finite() ? "" : quote(column) + " has no finite range";
}

AllowedBox allowed_box(const Signature& kernel, const Format& format) {
  AllowedBox box{std::vector<AllowedRange>(columns_of(kernel.inputs).size())};
  if (kernel.precondition) {
    const PrecisionScope precision(format.precision + 256);
    BoxReader(*kernel.precondition, format).narrow(box);
  }
  return box;
}

bool meets_precondition(const Signature& kernel, const Format& format,
                        std::span<const Real> inputs) {
  if (!kernel.precondition) {
    return true;
  }
  const PrecisionScope precision(format.precision + 256);
  IntervalMachine machine(*kernel.precondition, format);
  machine.load(inputs);
  machine.enclose();
  return certainly(machine.outputs()[0] > 0);
}

} // namespace ulpgauge
