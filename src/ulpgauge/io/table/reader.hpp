// Tables of numbers as people save them, read a row at a time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ulpgauge/model/signature.hpp"
#include "ulpgauge/number/real.hpp"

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

/// The columns of `groups` in `format`; counts are exact.
std::vector<TableColumn> table_columns(std::span<const Group> groups, const Format& format);

/// A table in memory, and what messages call it.
struct TableText {
  std::string name;
  std::string content;
};

/// "x=1,y=0x1p-3" as a table of one row. Throws InputError.
TableText one_row_table(const std::string& name, std::string_view assignments);

/// The message for a header that lacks `missing`, and has `spare` headings that nothing uses.
std::string missing_columns(const std::vector<std::string>& missing,
                            const std::vector<std::string>& spare);

/// Reads every dialect of docs/tables.md, within the bounds of limits.hpp and in constant memory.
/// Throws InputError with the file, the line and the cause.
class TableReader {
public:
  /// `path` is "-" for standard input. `mapping` is the text of --columns, or empty.
  TableReader(const std::string& path, std::vector<TableColumn> columns,
              std::string_view mapping = {});
  TableReader(TableText text, std::vector<TableColumn> columns, std::string_view mapping = {});
  ~TableReader();
  TableReader(const TableReader&) = delete;
  TableReader& operator=(const TableReader&) = delete;

  /// Whether the table has the column asked for at this index.
  [[nodiscard]] bool has_column(std::size_t column) const;
  /// The headings of the columns that were not asked for.
  [[nodiscard]] std::vector<std::string> spare_headings() const;

  /// Reads the next row, in the order asked for; false at the end. A table with no rows is refused.
  bool next(std::vector<Real>& row);
  /// The same, and quicker. Requires that a double holds every column's format.
  bool next(std::vector<double>& row);

  /// Of the last row read: a cell in C's spelling, its number from 1, and "FILE:LINE".
  [[nodiscard]] std::string_view text(std::size_t column) const;
  [[nodiscard]] std::uint64_t row_number() const;
  [[nodiscard]] std::string place() const;

private:
  class Rows;
  std::unique_ptr<Rows> rows_;
};

} // namespace ulpgauge
