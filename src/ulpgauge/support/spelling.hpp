// Which name a mistyped one was meant to be. Letter case is ignored.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ulpgauge {

/// Whether `typed` is within one edit of `name`, or within one for every three letters.
bool is_misspelling(std::string_view typed, std::string_view name);

/// Of the names that `typed` is a misspelling of, the first with the fewest edits.
std::optional<std::string> nearest_name(std::string_view typed,
                                        const std::vector<std::string>& names);

} // namespace ulpgauge
