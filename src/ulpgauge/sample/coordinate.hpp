// Coordinates: the free numbers behind a sample. A sweep draws them and a search moves them.
#pragma once

#include <cstdint>
#include <limits>

namespace ulpgauge {

/// Both ends included.
struct Range {
  double lo = -std::numeric_limits<double>::infinity();
  double hi = std::numeric_limits<double>::infinity();

  friend bool operator==(const Range&, const Range&) = default;
};

enum class Law : std::uint8_t {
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
  Law law = Law::uniform;
  /// Finite, and numbers of the coordinate's own format.
  Range range{0, 1};
  /// Whether its values are binary32 numbers; otherwise they are binary64.
  bool binary32 = false;
};

} // namespace ulpgauge
