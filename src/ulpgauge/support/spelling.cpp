#include "ulpgauge/support/spelling.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "ulpgauge/support/text.hpp"

namespace ulpgauge {
namespace {

/// Comparing takes quadratic time, and nobody types a longer name.
constexpr std::size_t longest_name = 80;

/// The fewest letters to insert, remove, replace, or swap with a neighbour.
std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<std::size_t> previous;
  for (std::size_t i = 0; i < from.size(); ++i) {
    const std::vector<std::size_t> before_previous = std::exchange(previous, row);
    row[0] = i + 1;
    for (std::size_t j = 0; j < to.size(); ++j) {
      row[j + 1] =
          std::min({previous[j] + (from[i] == to[j] ? 0 : 1), previous[j + 1] + 1, row[j] + 1});
      if (i > 0 && j > 0 && from[i] == to[j - 1] && from[i - 1] == to[j]) {
        row[j + 1] = std::min(row[j + 1], before_previous[j - 1] + 1);
      }
    }
  }
  return row.back();
}

} // namespace

bool is_misspelling(std::string_view typed, std::string_view name) {
  return nearest_name(typed, {std::string(name)}).has_value();
}

std::optional<std::string> nearest_name(std::string_view typed,
                                        const std::vector<std::string>& names) {
  std::optional<std::string> nearest;
  std::size_t fewest = longest_name;
  for (const std::string& name : names) {
    const std::size_t length = std::max(typed.size(), name.size());
    const std::size_t edits =
        length > longest_name ? length : edit_distance(lower_case(typed), lower_case(name));
    if (edits < std::min(fewest, length) && edits <= std::max<std::size_t>(length / 3, 1)) {
      nearest = name;
      fewest = edits;
    }
  }
  return nearest;
}

} // namespace ulpgauge
