// A box of the branch and bound (maximise.cpp), and where to cut it.
#pragma once

#include <tuple>

#include "ulpgauge/prove/analyser/ratio.hpp"

namespace ulpgauge::analyser {

struct Side {
  DoubleInterval range;
  /// A guess at the part of the bound that is due to its width; negative if the input is not read.
  /// It is measured now and then, and a cut halves it.
  double sensitivity = 1;
};

struct Piece {
  Estimate bound;
  int depth = 0;
  /// Its number, which makes the order of pieces total, and so the same in any library.
  std::uint64_t serial = 0;
  std::size_t ratio = 0;
  std::vector<Side> sides;

  /// Among equal bounds the deepest goes first, so that a real obstacle is soon confirmed.
  bool operator<(const Piece& other) const {
    return std::tie(bound.ulps, depth, serial) <
           std::tie(other.bound.ulps, other.depth, other.serial);
  }
};

/// Near the middle: by binades, if the range is of one sign and covers many of them. Halving
/// would take too long to bring a vast range down to ordinary numbers.
inline double cut_point(DoubleInterval range) {
  if ((range.lo == 0 || range.hi == 0) && range.magnitude() > 0x1p100) {
    return range.lo == 0 ? 1 : -1;
  }
  if (range.mignitude() > 0 && range.magnitude() > 256 * range.mignitude()) {
    return std::copysign(power_of_two_up((exponent_of(range.lo) + exponent_of(range.hi)) / 2),
                         range.lo);
  }
  return range.lo / 2 + range.hi / 2;
}

inline bool can_cut(const Side& side) {
  const double cut = cut_point(side.range);
  return side.sensitivity >= 0 && side.range.lo < cut && cut < side.range.hi;
}

/// Empty if no side can be cut.
inline std::optional<std::size_t> side_to_cut(const Piece& piece) {
  std::optional<std::size_t> best;
  for (std::size_t i = 0; i < piece.sides.size(); ++i) {
    if (can_cut(piece.sides[i]) &&
        (!best || piece.sides[i].sensitivity > piece.sides[*best].sensitivity)) {
      best = i;
    }
  }
  return best;
}

} // namespace ulpgauge::analyser
