// Coordinates: the independent numbers that a sample is computed from.
// A sweep draws them and a search moves them.
#pragma once

#include <cstdint>

#include "ulpgauge/number/double_interval.hpp"

namespace ulpgauge {

enum class Distribution : std::uint8_t {
  /// Uniform over the range.
  uniform,
  /// A uniform binade and a uniform significand, within a range above zero.
  binades,
  /// As `binades`, with a random sign: the range is that of the magnitude.
  signed_binades,
  /// A uniform whole number of the range.
  integer,
  /// The whole numbers of the range in turn: sample n takes lo + n mod their count.
  cycle,
};

struct Coordinate {
  Distribution distribution = Distribution::uniform;
  /// Finite, and numbers of the coordinate's own format.
  DoubleInterval range{0, 1};
  /// Whether its values are binary32 numbers; otherwise they are binary64.
  bool binary32 = false;
};

} // namespace ulpgauge
