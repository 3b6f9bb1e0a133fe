#include "ulpgauge/report/text_table.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace ulpgauge::report {

std::string text_table(const std::vector<TextRow>& rows, std::vector<TextColumn> columns,
                       std::size_t gap) {
  std::vector<std::size_t> widest;
  for (const TextRow& row : rows) {
    widest.resize(std::max(widest.size(), row.size()));
    for (std::size_t k = 0; k < row.size(); ++k) {
      widest[k] = std::clamp<std::size_t>(row[k].size(), widest[k], 60);
    }
  }
  columns.resize(widest.size());
  std::string text;
  for (const TextRow& row : rows) {
    std::string line = "  ";
    for (std::size_t k = 0; k < row.size(); ++k) {
      const std::size_t width = columns[k].width > 0 ? columns[k].width : widest[k];
      line += columns[k].is_right_aligned ? fmt::format("{:>{}}", row[k], width)
                                          : fmt::format("{:<{}}", row[k], width);
      line.append(gap, ' ');
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

} // namespace ulpgauge::report
