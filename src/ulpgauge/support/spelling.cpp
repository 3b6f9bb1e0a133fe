#include "ulpgauge/support/spelling.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include "ulpgauge/support/text.hpp"

namespace ulpgauge {

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t k = 1; k < row.size(); ++k) {
      const std::size_t replaced = diagonal + (letter == to[k - 1] ? 0 : 1);
      diagonal = row[k];
      row[k] = std::min({replaced, row[k] + 1, row[k - 1] + 1});
    }
  }
  return row.back();
}

bool is_misspelling(std::string_view typed, std::string_view name) {
  return typed.size() <= name.size() + 2 && edit_distance(lower_case(typed), name) <= 2;
}

} // namespace ulpgauge
