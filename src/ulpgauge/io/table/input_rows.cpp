#include "ulpgauge/io/table/input_rows.hpp"

#include <map>

#include <fmt/core.h>

#include "ulpgauge/support/error.hpp"
#include "ulpgauge/support/map_vector.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge {
namespace {

constexpr std::size_t max_table_cells = 4'000'000;

void refuse_clashing_headings(const std::vector<TableColumn>& columns) {
  std::map<std::string, std::string> by_heading;
  for (const TableColumn& column : columns) {
    if (const auto [other, is_new] = by_heading.emplace(lower_case(column.name), column.name);
        !is_new) {
      throw InputError(
          fmt::format("a table's headings are matched in any letter case, so they cannot "
                      "tell {} from {}; rename one of these inputs",
                      quote(other->second), quote(column.name)));
    }
  }
}

} // namespace

InputRows read_input_rows(const std::filesystem::path& folder, const std::string& file,
                          std::vector<TableColumn> columns, const std::string& mapping,
                          std::uint64_t most_rows) {
  refuse_clashing_headings(columns);
  for (TableColumn& column : columns) {
    column.optional = true;
  }
  // Every case of a study reads the table afresh, which standard input would not allow.
  const std::string path = (folder / (file == "-" ? "./-" : file)).string();
  TableReader reader(path, columns, mapping);
  InputRows table;
  std::vector<std::size_t> present;
  for (std::size_t k = 0; k < columns.size(); ++k) {
    if (reader.has_column(k)) {
      present.push_back(k);
      table.columns.push_back(columns[k].name);
    }
  }
  if (present.empty()) {
    throw InputError(printable(path), "the table has none of the kernel's columns: " +
                                          join(map_vector(columns, &TableColumn::name), " "));
  }
  for (std::vector<Real> row; table.rows.size() < most_rows && reader.next(row);) {
    if ((table.rows.size() + 1) * present.size() > max_table_cells) {
      throw InputError(reader.place(),
                       fmt::format("an input table may have at most {} cells", max_table_cells));
    }
    table.rows.push_back(map_vector(present, [&](std::size_t k) { return row[k]; }));
  }
  table.notes = reader.notes();
  return table;
}

} // namespace ulpgauge
