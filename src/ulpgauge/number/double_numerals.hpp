// numeral.hpp's text for a double, without the time that it takes to make a Real and a string.
#pragma once

#include <string>

#include "ulpgauge/number/format.hpp"

namespace ulpgauge {

/// Appends `to_hex(x)`.
void append_hex(std::string& text, double x);

/// Appends `to_decimal(x, format)`.
void append_decimal(std::string& text, double x, const Format& format);

} // namespace ulpgauge
