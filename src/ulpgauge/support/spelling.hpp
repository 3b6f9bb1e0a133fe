#pragma once

#include <cstddef>
#include <string_view>

namespace ulpgauge {

/// The fewest letters to insert, remove, replace, or swap with a neighbour.
std::size_t edit_distance(std::string_view from, std::string_view to);

/// Whether `typed` is near enough to `name` to have been meant for it.
bool is_misspelling(std::string_view typed, std::string_view name);

} // namespace ulpgauge
