#include "ulpgauge/prove/analyser/contractor.hpp"

#include "ulpgauge/number/rational.hpp"
#include "ulpgauge/number/round_outward.hpp"
#include "ulpgauge/prove/analyser/identity.hpp"

namespace ulpgauge::analyser {
namespace {

/// One range's loss can narrow another, so it goes on while a range loses a quarter.
constexpr int most_rounds = 3;
constexpr double worthwhile_share = 0.75;

/// Holds the numbers of x whose square is in `squares`.
DoubleInterval roots_within(DoubleInterval x, DoubleInterval squares) {
  const DoubleInterval size = sqrt(squares);
  return {x.lo > -size.lo ? size.lo : -size.hi, x.hi < size.lo ? -size.lo : size.hi};
}

} // namespace

Contractor::Contractor(const Tape& conjuncts, Context& context)
    : context_(&context), tape_(all_exact(conjuncts)), values_(tape_.code.size()) {
  const PrecisionScope precision(64);
  for (const std::string& literal : tape_.literals) {
    literals_.push_back(round_outward(enclose(Rational(literal))));
  }
}

bool Contractor::contract(Box& box) {
  bool has_gained = has_conditions();
  for (int round = 0; has_gained && round < most_rounds; ++round) {
    context_->extra_work += values_.size();
    for (std::size_t n = 0; n < values_.size(); ++n) {
      values_[n] = forward(tape_.code[n], box);
    }
    has_shrunk_.assign(values_.size(), 0);
    is_empty_ = false;
    has_gained = false;
    for (const Node output : tape_.outputs) {
      compare(tape_.code[output]);
    }
    for (std::size_t n = values_.size(); !is_empty_ && n-- > 0;) {
      const Instruction& instruction = tape_.code[n];
      if (has_shrunk_[n] != 0 && instruction.op == Op::input) {
        DoubleInterval& range = box[instruction.index];
        has_gained = has_gained || values_[n].width() < worthwhile_share * range.width();
        range = values_[n];
      } else if (has_shrunk_[n] != 0) {
        backward(instruction, values_[n]);
        context_->extra_work += 2;
      }
    }
    if (is_empty_) {
      return false;
    }
  }
  return true;
}

DoubleInterval Contractor::forward(const Instruction& instruction, const Box& box) const {
  if (instruction.op == Op::input || instruction.op == Op::constant) {
    return (instruction.op == Op::input ? box : literals_)[instruction.index];
  }
  const auto [left, right, unused] = instruction.operands;
  const DoubleInterval a = values_[left];
  const DoubleInterval b = values_[right];
  if (!a.is_finite() || !b.is_finite()) {
    return DoubleInterval::whole();
  }
  switch (instruction.op) {
  case Op::add: return a + b;
  case Op::sub: return a - b;
  case Op::mul: return left == right ? square(a) : a * b;
  default: return DoubleInterval::whole();
  }
}

void Contractor::compare(const Instruction& comparison) {
  const auto [left, right, unused] = comparison.operands;
  const DoubleInterval a = values_[left];
  const DoubleInterval b = values_[right];
  if (!a.is_finite() || !b.is_finite()) {
    return;
  }
  if (comparison.op == Op::equal) {
    confine(left, b);
    confine(right, a);
  } else if (comparison.op == Op::less || comparison.op == Op::less_equal) {
    confine(left, {a.lo, b.hi});
    confine(right, {a.lo, b.hi});
  }
}

/// The node has a finite interval, so its operands have too.
void Contractor::backward(const Instruction& instruction, DoubleInterval value) {
  const auto [left, right, unused] = instruction.operands;
  const DoubleInterval a = values_[left];
  const DoubleInterval b = values_[right];
  if (instruction.op == Op::add) {
    confine(left, value - b);
    confine(right, value - a);
  } else if (instruction.op == Op::sub) {
    confine(left, value + b);
    confine(right, a - value);
  } else if (instruction.op == Op::mul && left == right) {
    confine(left, roots_within(a, value));
  } else if (instruction.op == Op::mul) {
    confine(left, b.contains_zero() ? a : value / b);
    confine(right, a.contains_zero() ? b : value / a);
  }
}

void Contractor::confine(Node node, DoubleInterval range) {
  DoubleInterval& value = values_[node];
  const DoubleInterval rest{std::max(value.lo, range.lo), std::min(value.hi, range.hi)};
  if (!range.is_finite() || rest == value) {
    return;
  }
  is_empty_ = is_empty_ || rest.lo > rest.hi;
  value = is_empty_ ? value : rest;
  has_shrunk_[node] = 1;
}

} // namespace ulpgauge::analyser
