// Reading into memory those of a kernel's inputs that a table has.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <limits>
#include <string>
#include <vector>

#include "ulpgauge/io/table/reader.hpp"

namespace ulpgauge {

struct InputRows {
  /// The names of the columns that were found, in the order asked for. Never empty.
  std::vector<std::string> columns;
  std::vector<std::vector<Real>> rows;
  /// As TableReader::notes.
  std::string notes;
};

/// `file` starts from `folder`, and is never standard input. `mapping` is the text of --columns.
/// Throws InputError, also if the table has none of `columns`, or too many cells.
InputRows read_input_rows(const std::filesystem::path& folder, const std::string& file,
                          std::vector<TableColumn> columns, const std::string& mapping,
                          std::uint64_t most_rows = std::numeric_limits<std::uint64_t>::max());

} // namespace ulpgauge
