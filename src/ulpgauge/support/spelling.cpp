#include "ulpgauge/support/spelling.hpp"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "ulpgauge/support/text.hpp"

namespace ulpgauge {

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

bool is_misspelling(std::string_view typed, std::string_view name) {
  return typed.size() <= name.size() + 2 && edit_distance(lower_case(typed), name) <= 2;
}

} // namespace ulpgauge
