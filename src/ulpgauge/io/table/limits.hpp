// What a table may not exceed. Past any of these it is refused, with the place.
#pragma once

#include <cstddef>
#include <cstdint>

namespace ulpgauge::table {

constexpr std::uint64_t max_file_bytes = std::uint64_t{64} << 30U;
/// For a row, with any line breaks inside its quotes.
constexpr std::size_t max_line_bytes = std::size_t{1} << 20U;
constexpr std::size_t max_columns = 16384;
constexpr std::size_t max_number_bytes = 4096;
/// The header, or the first row where there is none, must be among this many lines.
constexpr std::uint64_t max_preamble_lines = 1000;

} // namespace ulpgauge::table
