#pragma once

#include <span>
#include <vector>

#include "ulpgauge/sample/coordinate.hpp"
#include "ulpgauge/tape/tape.hpp"

namespace ulpgauge::chain {

/// Runs a binary32 subject's tape on one sample in intervals of doubles. Unlike the vector tier it
/// takes enclosures as inputs, which a loop's criteria and carries need. The tape must outlive it.
class RangeMachine {
public:
  explicit RangeMachine(const Tape& tape);

  /// True if every node has a finite value, inside its range. False gives up: on a doubtful
  /// quotient or root, an undecided condition, or an operation that is left to MPFR.
  [[nodiscard]] bool run(std::span<const DoubleInterval> inputs);
  [[nodiscard]] const DoubleInterval& operator[](Node node) const { return values_[node]; }

private:
  const Tape* tape_;
  std::vector<DoubleInterval> values_;
};

/// Contains a + b, and is a point if that is exact.
DoubleInterval add_outward(const DoubleInterval& a, const DoubleInterval& b);

} // namespace ulpgauge::chain
