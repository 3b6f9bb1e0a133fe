// When to stop climbing the ladder on a tape. An enclosure of a value that is exactly zero
// straddles zero on every rung, so a quotient by it is never settled, and the top rung costs
// hundreds of times what the first does.
//
// Best effort: a sample that is given up is unresolved, and is never judged wrongly. The decision
// depends on the tape and the sample alone.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "ulpgauge/reference/interval_machine.hpp"
#include "ulpgauge/reference/ladder.hpp"

namespace ulpgauge {

/// The work of running a tape's exact instructions at a precision, or its rounded ones. The unit is
/// one arithmetic operation at 128 bits. Budgets count it in place of time.
std::uint64_t exact_work(const Tape& tape, int bits);
std::uint64_t rounded_work(const Tape& tape, const Format& format);

/// Follows one sample at a time up the ladder. The tape must outlive it.
class ProgressTest {
public:
  explicit ProgressTest(const Tape& tape);

  /// Call it once on each rung. Another rung is worth trying if this one told the sign and size of
  /// more values than the last, or if it has too few bits for the cancellation that the sample's
  /// magnitudes and the tape's depth could cause, and `spare_bits` more.
  bool may_gain(const IntervalMachine& machine, const Ladder& ladder, int spare_bits);

private:
  const Tape* tape_;
  /// For each node, whether it depends on eps or tiny. Those scale a tolerance and do not cancel.
  std::vector<bool> is_scale_;
  /// The longest chain of exact instructions.
  long depth_ = 0;
  /// How many values had no known sign or size on the last rung.
  std::size_t unknown_ = 0;
};

} // namespace ulpgauge
