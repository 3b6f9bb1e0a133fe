// Power series near zero, with the error of summing them bounded once, when they are made.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "ulpgauge/reference/vector/by_mpfr.hpp"

namespace ulpgauge::lanes {

/// The function r Q(r), where Q is the sum over j >= 0 of signs[j % 4] r^j / d(j + 1), and d(n) is
/// n or n!. ball_block.cpp sums Q by Horner's rule: first in doubles, and then in double words.
struct Series {
  enum class Divisors : std::uint8_t { whole_numbers, factorials };
  /// The bounds hold for |r| up to this.
  static constexpr double reach = 0x1p-7;
  /// At least |Q'|, whose terms are at most those of 1 / (1 - reach).
  static constexpr double slope = 2;

  /// Each sign is -1, 0 or 1.
  Series(const std::array<int, 4>& signs, Divisors divisors);

  /// Of Q, from the highest power down.
  std::vector<ScalarBall> coefficients;
  /// How many of them are taken in doubles.
  std::size_t rough_count = 0;
  /// At least |Q(r) - the sum as computed|, for a double word r.
  double error = 0;
};

} // namespace ulpgauge::lanes
