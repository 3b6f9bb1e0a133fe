// Where a table starts, how its cells are separated, and which of them are wanted.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ulpgauge/io/table/lines.hpp"
#include "ulpgauge/io/table/reader.hpp"

namespace ulpgauge::table {

/// Where one wanted column is to be found: under a heading or, failing that, at a position.
struct Source {
  std::string heading;
  std::optional<std::size_t> position;
  bool is_required = true;
};

/// `mapping` is "NAME=HEADING,NAME=POSITION,...", with positions from 1, or the names of all the
/// table's columns in order, with "_" for those to skip. Columns that it leaves out go by their
/// name.
std::vector<Source> sources_of(std::span<const TableColumn> columns, std::string_view mapping);

struct Layout {
  char separator = ',';
  /// The number of cells in the header, or else in the first row, and the line that it is on.
  std::size_t width = 0;
  std::uint64_t line = 0;
  /// For each source, the cell that holds it.
  std::vector<std::optional<std::size_t>> positions;
  /// Empty where there is no header.
  std::vector<std::string> headings;
};

/// The headings that no source uses.
std::vector<std::string> spare_headings(const Layout& layout);

/// Reads past any title and comments, and the header. Throws InputError.
Layout read_layout(Lines& lines, std::span<const Source> sources);

} // namespace ulpgauge::table
