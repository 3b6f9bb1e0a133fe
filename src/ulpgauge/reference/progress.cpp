#include "ulpgauge/reference/progress.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "ulpgauge/tape/operations.hpp"

namespace ulpgauge {
namespace {

/// Terms of this order in the ratio of two of the sample's values can be told apart.
constexpr long highest_order = 8;
/// What each operation of a chain may lose besides, as the steps of a converging iteration do.
constexpr long bits_lost_per_step = 8;

/// Measured, to within a factor of about two: an elementary function costs 64 sums, and the cost
/// grows faster than the precision.
std::uint64_t work_of(Op op, int bits) {
  const auto words = static_cast<std::uint64_t>(std::max(bits / 128, 1));
  return (operation_of(op).accuracy == Operation::library ? 64 : 1) * (words + words * words / 64);
}

/// Whether it is zero, or its ends have one sign and neighbouring binades.
bool has_known_size(const Interval& x) {
  const int sign = x.lower().sign();
  return x.is_bounded() && sign == x.upper().sign() &&
         (sign == 0 || std::abs(x.lower().binade() - x.upper().binade()) <= 1);
}

/// The binades that some numbers, and 1, lie in.
struct Span {
  long lowest = 0;
  long highest = 0;

  void include(long binade) {
    lowest = std::min(lowest, binade);
    highest = std::max(highest, binade);
  }
  [[nodiscard]] long size() const { return highest - lowest; }
};

} // namespace

std::uint64_t exact_work(const Tape& tape, int bits) {
  std::uint64_t work = 0;
  for (const Instruction& instruction : tape.code) {
    work += instruction.rounding == Rounding::exact ? work_of(instruction.op, bits) : 0;
  }
  return work;
}

std::uint64_t rounded_work(const Tape& tape, const Format& format) {
  std::uint64_t work = 0;
  for (const Instruction& instruction : tape.code) {
    if (instruction.rounding != Rounding::exact) {
      work += work_of(instruction.op, format_of(instruction.rounding, format).precision);
    }
  }
  return work;
}

ProgressTest::ProgressTest(const Tape& tape) : tape_(&tape), is_scale_(tape.code.size()) {
  std::vector<long> depths(tape.code.size());
  for (std::size_t n = 0; n < depths.size(); ++n) {
    const Instruction& instruction = tape.code[n];
    const Op op = instruction.op;
    is_scale_[n] = op == Op::eps || op == Op::tiny || op == Op::ulp_base;
    for (std::size_t k = 0; k < arity(op) && instruction.rounding == Rounding::exact; ++k) {
      is_scale_[n] = is_scale_[n] || is_scale_[instruction.operands[k]];
      depths[n] = std::max(depths[n], depths[instruction.operands[k]] + 1);
    }
    depth_ = std::max(depth_, depths[n]);
  }
}

bool ProgressTest::may_gain(const IntervalMachine& machine, const Ladder& ladder, int spare_bits) {
  // Most samples end on the first rungs, and should not pay for this test.
  if (ladder.bits < 4 * ladder.first) {
    return true;
  }
  std::size_t unknown = 0;
  Span values;
  Span all;
  for (Node node = 0; node < tape_->code.size(); ++node) {
    const Interval& x = machine.enclosure(node);
    if (!has_known_size(x)) {
      ++unknown;
    } else if (!x.lower().is_zero() && std::abs(x.lower().binade()) <= ladder.top) {
      // No rung could add a value further out to one near 1, so it asks for no more bits.
      all.include(x.lower().binade());
      values.include(is_scale_[node] ? 0 : x.lower().binade());
    }
  }
  const bool has_gained = unknown < std::exchange(unknown_, unknown);
  const long enough = 4L * ladder.first + spare_bits + bits_lost_per_step * depth_ +
                      (highest_order - 1) * values.size() + all.size();
  return ladder.bits <= enough || has_gained;
}

} // namespace ulpgauge
