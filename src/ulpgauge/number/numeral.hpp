// Numbers as text. Nothing here depends on the locale.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "ulpgauge/number/format.hpp"
#include "ulpgauge/number/real.hpp"

namespace ulpgauge {

/// A decimal or C99 hex number, or "inf", "infinity" or "nan" in any letter case, rounded once to
/// the nearest number of `format`. Empty if the text is anything else.
std::optional<Real> parse_number(std::string_view text, const Format& format);

/// Exact, with as many digits as that needs: "0x1.8p-1", "-0x0p+0", "inf", "nan".
std::string to_hex(const Real& x);

/// With enough digits to read back as x in `format`: 9 for binary32, 17 for binary64.
std::string to_decimal(const Real& x, const Format& format);

/// At most `digits` significant digits, rounded in `direction`. Print a lower bound with MPFR_RNDD
/// and an upper bound with MPFR_RNDU, so that what is read still holds.
std::string to_decimal(const Real& x, int digits, mpfr_rnd_t direction);

} // namespace ulpgauge
