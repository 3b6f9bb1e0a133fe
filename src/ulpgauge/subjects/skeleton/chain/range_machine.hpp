#pragma once

#include <span>
#include <vector>

#include "ulpgauge/number/double_interval.hpp"
#include "ulpgauge/tape/tape.hpp"

namespace ulpgauge::chain {

/// Runs a tape on one sample in intervals of doubles, for a subject in binary32 or binary64. The
/// tape must outlive it.
class RangeMachine {
public:
  explicit RangeMachine(const Tape& tape, const Format& format = Format::binary32());

  /// True if every node has a finite value, inside its interval. False leaves the sample to MPFR:
  /// for a quotient or a root that may not exist, an undecided condition, or an operation or a
  /// rounding that has no rule here.
  [[nodiscard]] bool run(std::span<const DoubleInterval> inputs);
  [[nodiscard]] const DoubleInterval& operator[](Node node) const { return values_[node]; }

private:
  const Tape* tape_;
  Format format_;
  std::vector<DoubleInterval> values_;
};

} // namespace ulpgauge::chain
