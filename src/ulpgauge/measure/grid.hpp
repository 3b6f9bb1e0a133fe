// The fixed grid on which errors are compared, so that nothing reported depends on how wide an
// enclosure happened to be. A tier settles a sample only if both ends fall in the same cell.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

namespace ulpgauge {

/// A cell of the fine grid, 2^20 to a binade, with `exceeds_limit` set if the error is above the
/// criterion's limit. A larger rank is a worse error.
using Rank = std::uint32_t;
/// A cell of the coarse grid, 8 to a binade. Bin 0 takes in zero and all below about 2^-20.
using Bin = std::uint32_t;

constexpr Rank exceeds_limit = 1U << 31U;

/// Errors are often short binary fractions. Multiplying by this first keeps the edges off them.
constexpr double grid_skew = 0x1.f5c3a97e1b4d7p-1;
/// The lowest cell takes in zero and everything up to this.
constexpr double grid_floor = 0x1p-480;

constexpr unsigned cell_bits_in_bin = 17;
constexpr Bin bins_below_lowest = (1023U - 20U) * 8U - 1U;
/// Holds only infinite errors.
constexpr Bin infinite_bin = 2047U * 8U - bins_below_lowest;

/// Monotone in `error`, which may be infinite but not NaN.
constexpr Rank cell_of(double error) {
  const double skewed = std::max(error, grid_floor) * grid_skew;
  return static_cast<Rank>(std::bit_cast<std::uint64_t>(skewed) >> 32U);
}

constexpr Bin bin_of(Rank rank) {
  return std::max((rank & ~exceeds_limit) >> cell_bits_in_bin, bins_below_lowest) -
         bins_below_lowest;
}

/// Where a cell starts, to within rounding.
constexpr double start_of_cell(Rank rank) {
  return std::bit_cast<double>(std::uint64_t{rank & ~exceeds_limit} << 32U) / grid_skew;
}

/// Where a bin starts, to within rounding.
constexpr double start_of_bin(Bin bin) {
  return bin == 0 ? 0 : start_of_cell((bin + bins_below_lowest) << cell_bits_in_bin);
}

} // namespace ulpgauge
