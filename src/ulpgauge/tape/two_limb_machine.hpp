// The simplest rounded tapes in integers of 128 bits, several times quicker than through MPFR.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "ulpgauge/number/block.hpp"
#include "ulpgauge/tape/rounded_machine.hpp"

namespace ulpgauge {

/// significand * 2^(binade - 127), where the top bit is set; or a zero, with the least binade.
struct TwoLimbs {
  __uint128_t significand = 0;
  std::int32_t binade = 0;
  bool is_negative = false;
};

/// Gives the values that a RoundedMachine would, or declines. The tape must outlive it.
class TwoLimbMachine {
public:
  /// With the constants of `twin`, and their precision. Its format must include binary64, and must
  /// not flush. Empty if that has over 124 bits, or the tape has no constant, or it does more than
  /// add, multiply, compare and pick.
  static std::optional<TwoLimbMachine> like(const RoundedMachine& twin, const Tape& tape);

  /// `inputs` holds doubles. False if an input or a result is outside the range of normal doubles,
  /// and is not zero.
  [[nodiscard]] bool run(const Block& inputs, std::size_t lane);

  /// With the format's precision. It lasts until the next call.
  [[nodiscard]] const Real& value(Node node);

private:
  TwoLimbMachine(const Tape& tape, std::vector<TwoLimbs> values, int precision);

  const Tape* tape_;
  int precision_;
  std::vector<TwoLimbs> values_;
  Real value_;
};

} // namespace ulpgauge
