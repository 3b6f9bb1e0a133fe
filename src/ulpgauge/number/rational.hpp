// Exact rationals, for literals.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include <gmpxx.h>

#include "ulpgauge/number/interval.hpp"
#include "ulpgauge/number/real.hpp"

namespace ulpgauge {

using Rational = mpq_class;

/// The exact value of a decimal or C99 hex literal, with an optional sign. Empty if the text is
/// anything else, or if its exponent is past 20,000 either way.
std::optional<Rational> parse_rational(std::string_view text);

/// The value of such a literal, if it is a whole number from 0 to 2^63 - 1.
std::optional<std::uint64_t> parse_count(std::string_view text);

/// Exact. Requires a finite x.
Rational to_rational(const Real& x);

/// At the thread's precision.
Interval enclose(const Rational& x);

Real round_to(const Rational& x, const Format& format, mpfr_rnd_t direction = MPFR_RNDN);

} // namespace ulpgauge
