// One pass of the vector tier over a block: a program's tape, and then its quotients.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "ulpgauge/measure/quotients.hpp"

namespace ulpgauge {

/// For one thread. It keeps nothing of the program.
class LanePass {
public:
  /// From the quickest to the most careful.
  enum class Form : std::uint8_t { rough_estimates, fine_estimates, balls };

  LanePass(const Program& program, const Format& format, Form form);

  /// `arguments` has the program's inputs, as a LaneMachine reads them. False if the block failed
  /// as a whole, as estimates do when they leave the range of doubles.
  bool bound(const Block& arguments, std::span<LaneBounds> bounds);

private:
  bool quick_;
  std::vector<Quotients> tests_;
  lanes::LaneMachine machine_;
};

/// Takes back whatever the bounds say of the lanes whose bits are set.
void withdraw(std::span<LaneBounds> bounds, std::uint64_t lanes = ~std::uint64_t{0});

} // namespace ulpgauge
