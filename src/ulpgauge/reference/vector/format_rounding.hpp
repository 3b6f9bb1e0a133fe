// Rounds planes of doubles to a format, bit for bit as `fit_result` would. Each function gives a
// bit for every lane that it leaves open, and on which its result means nothing.
#pragma once

#include <cstdint>

#include "ulpgauge/reference/vector/ball_block.hpp"

namespace ulpgauge::lanes {

/// Whether doubles can be rounded to it here. Every function below requires this.
constexpr bool rounds_in_lanes(const Format& format) {
  return format.fits_double() && format.emin >= Format::binary64().emin;
}

/// The most bits for which a sum, product, quotient or root may be rounded to a normal double
/// first. Such a result of p-bit operands either is a tie of the format or is at least 2^-(2 p + 3)
/// of itself from any, so the first rounding neither makes a tie nor passes one.
constexpr int most_bits_via_double = 24;

/// Whether doubles can do its arithmetic: it is that short, or has just the numbers of binary64.
constexpr bool computes_in_lanes(const Format& format) {
  return rounds_in_lanes(format) &&
         (format.precision <= most_bits_via_double || format.includes(Format::binary64()));
}

/// Rounds what an operation gave in doubles. Open where that may have underflowed.
std::uint64_t round_results(const Format& format, const double* in_doubles, double* results);

/// Likewise for a b + c, in a format of at most `most_bits_via_double`. The double can be a tie
/// where the exact value is not, so what it left out is looked at too.
std::uint64_t round_fused(const Format& format, const std::array<const double*, 3>& operands,
                          const double* in_doubles, double* results);

/// The number to which all of a ball rounds. Open where there is none, and near zero.
std::uint64_t round_balls(const Format& format, const BallBlock& balls, double* results);

} // namespace ulpgauge::lanes
