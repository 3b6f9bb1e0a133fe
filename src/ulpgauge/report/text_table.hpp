// Tables for a terminal.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace ulpgauge::report {

struct TextColumn {
  /// 0 fits the widest cell, up to 60. A wider cell is not cut: it pushes the rest of its row.
  std::size_t width = 0;
  bool is_right_aligned = false;
};

using TextRow = std::vector<std::string>;

/// A line for each row, indented by two, with `gap` spaces between cells and none at the end.
/// Columns past those given are TextColumn().
std::string text_table(const std::vector<TextRow>& rows, std::vector<TextColumn> columns = {},
                       std::size_t gap = 2);

} // namespace ulpgauge::report
