// Exact operations on rationals. They decide what no enclosure can: that 3 * 0.1 - 0.3 is zero.
#pragma once

#include <array>
#include <cstddef>
#include <optional>

#include "ulpgauge/number/rational.hpp"
#include "ulpgauge/tape/op.hpp"

namespace ulpgauge {

/// A rational is given up if its numerator and denominator together have more bits than this.
constexpr std::size_t max_rational_bits = 16384;

/// `x`, unless it is too large.
std::optional<Rational> if_small(Rational x);

/// The value of an enclosure that is certainly one point, unless that is too large.
std::optional<Rational> rational_of(const Interval& x);

/// The operation's value, on operands that are null where they are not known to be rational. Empty
/// if the value is irrational, too large or missing, or if the enclosures of rational operands tell
/// it anyway, as they do for `floor`.
std::optional<Rational> apply_rational(Op op, const std::array<const Rational*, 3>& operands);

} // namespace ulpgauge
