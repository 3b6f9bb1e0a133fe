// The moves of a search. They know the coordinates' ranges and the format, and nothing of the
// kernel.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "ulpgauge/measure/search/split_mix.hpp"
#include "ulpgauge/number/block.hpp"
#include "ulpgauge/sample/coordinate.hpp"

namespace ulpgauge::searching {

/// A move, in enough detail to try it again. Its sign and low bits are drawn each time.
struct Move {
  enum class Kind : std::uint8_t {
    /// By about 2^scale units in the last place.
    nudge,
    /// By about 2^-scale of the range.
    stride,
    /// To another binade, with the same significand.
    shift,
    /// To a significand of `scale` bits, or next to one: a binade's edge, a tie.
    shorten,
    negate,
    /// Anywhere in the range.
    redraw,
    /// To zero, to one or to an end of the range.
    special_value,
    /// To the subnormals, or to where a square or a cube leaves the format's range.
    extreme,
    /// Two coordinates in opposite directions, so that their product or their sum stays.
    compensate,
    /// Consecutive coordinates from others, perhaps negated or scaled.
    copy,
    /// Consecutive coordinates by one power of two.
    rescale,
  };

  Kind kind = Kind::nudge;
  std::uint8_t scale = 0;
  std::uint32_t coordinate = 0;
};

/// Moves the lanes of a block within the box of coordinates, and can take the moves back.
class MoveGenerator {
public:
  /// There is at least one coordinate. They and the block must outlive the generator. `format`
  /// serves the coordinates that are not in binary32.
  MoveGenerator(std::span<const Coordinate> coordinates, const Format& format, Block& points);

  [[nodiscard]] Move draw_move(SplitMix64& random) const;
  void apply(const Move& move, std::size_t lane, SplitMix64& random);

  /// Sends every coordinate to zero, or to where it or its products underflow.
  void move_to_underflow(std::size_t lane, SplitMix64& random);

  /// Takes back the moves of the lanes whose bits are set, and forgets all moves.
  void undo(std::uint64_t undone);

private:
  struct Change {
    std::uint32_t coordinate;
    std::uint32_t lane;
    double before;
  };

  [[nodiscard]] const Format& format_of(std::uint32_t coordinate) const;
  [[nodiscard]] double moved(const Move& move, double x, SplitMix64& random) const;
  [[nodiscard]] std::uint32_t other_than(std::uint32_t coordinate, SplitMix64& random) const;
  void compensate(const Move& move, std::size_t lane, SplitMix64& random);
  void copy(const Move& move, std::size_t lane, SplitMix64& random);
  void rescale(const Move& move, std::size_t lane, SplitMix64& random);
  void move_to_extremes(const Move& move, std::size_t lane, SplitMix64& random);
  void set(std::uint32_t coordinate, std::size_t lane, double value);

  std::span<const Coordinate> coordinates_;
  std::uint32_t count_;
  /// As much of the format as a double has.
  Format format_;
  Block* points_;
  std::vector<Change> changes_;
};

} // namespace ulpgauge::searching
