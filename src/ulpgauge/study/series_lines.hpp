// The lines of a Series that the report treats specially. Results files store these names.
#pragma once

namespace ulpgauge::series_lines {

constexpr const char* median = "median";
constexpr const char* proved_bound = "proved bound";
constexpr const char* tolerance = "tolerance";

} // namespace ulpgauge::series_lines
