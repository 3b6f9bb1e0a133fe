// What a wanted column may be called, and where --columns says that it is.
#pragma once

#include "ulpgauge/io/table/layout.hpp"

namespace ulpgauge::table {

constexpr std::size_t max_columns = 16384;

/// Where one wanted column is to be found: under a heading or, failing that, at a position.
struct Source {
  std::string heading;
  std::optional<std::size_t> position;
  bool is_required = true;
};

/// One for each column. `mapping` is as for read_layout.
std::vector<Source> sources_of(std::span<const TableColumn> columns, std::string_view mapping);

/// The positions of the headings that are `name` or, if none is, that are `name` and a unit in
/// brackets. "Out X" and "out_x" are one name.
std::vector<std::size_t> find_heading(std::span<const std::string> headings, std::string_view name);

/// Whether the heading ends in a unit such as [deg] or (ms), in which numbers may mean something
/// else than a kernel takes them for.
bool has_odd_unit(std::string_view heading);

} // namespace ulpgauge::table
