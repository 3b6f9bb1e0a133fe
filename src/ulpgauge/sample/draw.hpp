#pragma once

#include <cstdint>
#include <span>

#include "ulpgauge/number/block.hpp"
#include "ulpgauge/sample/coordinate.hpp"

namespace ulpgauge {

/// Fills every lane of `points`, a binary64 block with a column for each coordinate, with the
/// samples numbered from `first`. Sample n depends on the seed and n alone, on any machine.
void draw(std::span<const Coordinate> coordinates, std::uint64_t seed, std::uint64_t first,
          Block& points);

} // namespace ulpgauge
