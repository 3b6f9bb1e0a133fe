// Numbers as other languages and locales spell them.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "ulpgauge/number/format.hpp"

namespace ulpgauge::table {

constexpr std::size_t max_number_bytes = 4096;

/// Rewrites a decimal comma, a Fortran exponent (1.0D-3, 1.0-100), a typographic minus, and other
/// runtimes' infinities and NaNs as C writes them. Text that is not a number stays not a number.
std::string c_spelling(std::string_view cell);

/// Whether the cell is a number in any of those spellings.
bool is_number(std::string_view cell);

/// Such as #NUM!, #N/A or #####, in any language.
bool is_spreadsheet_error(std::string_view cell);

/// Whether the cell is a number, or what a spreadsheet writes in place of one.
inline bool is_value(std::string_view cell) {
  return is_number(cell) || is_spreadsheet_error(cell);
}

/// Whether a comma in this number could as well separate thousands, as in 12,345.
bool may_group_thousands(std::string_view cell);

/// What parse_number gives, for the usual finite numbers in C's spelling and in binary32 or
/// binary64. Empty for everything else, which the caller must give to parse_number.
std::optional<double> parse_quickly(std::string_view text, const Format& format);

} // namespace ulpgauge::table
