// Where a table starts, how its cells are separated, and which of them are wanted.
#pragma once

#include <span>
#include <vector>

#include "ulpgauge/io/table/lines.hpp"
#include "ulpgauge/number/format.hpp"

namespace ulpgauge {

struct TableColumn {
  std::string name;
  /// Cells are rounded once, to the nearest number of this format.
  Format format;
  /// Whether a cell must be a whole number that is not negative.
  bool is_count = false;
  /// Whether a cell may be NaN or infinite.
  bool any_value = false;
  /// Whether the table may lack the column; its cells are then zero.
  bool optional = false;
};

namespace table {

/// The header, or the first row where there is none, must be among this many lines.
constexpr std::uint64_t max_preamble_lines = 1000;

struct Layout {
  char separator = ',';
  /// The number of cells in the header, or else in the first row, and the line that it is on.
  std::size_t width = 0;
  std::uint64_t line = 0;
  /// For each wanted column, the cell that holds it.
  std::vector<std::optional<std::size_t>> positions;
  /// Empty where there is no header.
  std::vector<std::string> headings;
  /// The header's line, unless it is a comment.
  std::string header;
  /// A wanted column's heading whose unit is not plain SI, if there is one.
  std::string odd_unit;

  /// Adapts to a first row that has another separator than the header, as NumPy can write, or an
  /// index under no heading, as pandas prints.
  void fit_to(std::string_view row);
  /// The headings of the columns that are not wanted.
  [[nodiscard]] std::vector<std::string> spare_headings() const;
  /// The message for a header that lacks the columns named.
  [[nodiscard]] std::string lacks(const std::vector<std::string>& names) const;
};

/// Reads past any title and comments, and the header. `mapping` is "NAME=HEADING,NAME=POSITION",
/// with positions from 1, or the names of all the table's columns in order, with "_" for those to
/// skip. Columns that it leaves out go by their name. Throws InputError.
Layout read_layout(Lines& lines, std::span<const TableColumn> columns, std::string_view mapping);

} // namespace table
} // namespace ulpgauge
