#pragma once

#include <cstdint>
#include <string>

#include "ulpgauge/tape/tape.hpp"

namespace ulpgauge::analyser {

/// What may happen in a box, and rules out a bound there.
enum class Obstacle : std::uint8_t {
  none,
  division_by_zero,
  negative_root,
  outside_domain,
  overflow,
  no_derivative,
  vanishing_base,
  huge_bound,
  /// The exact value may pass the last double, though the computed one need not.
  beyond_double,
  /// Only under Flips::forbidden.
  flip,
};

/// As a clause. `node` is where it arises, unless it concerns the bound as a whole.
std::string describe(Obstacle obstacle, const Tape& tape, Node node, const Format& subject);

} // namespace ulpgauge::analyser
