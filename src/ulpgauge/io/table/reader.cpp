#include "ulpgauge/io/table/reader.hpp"

#include <algorithm>
#include <optional>
#include <type_traits>
#include <utility>

#include <fmt/core.h>

#include "ulpgauge/io/table/cells.hpp"
#include "ulpgauge/io/table/layout.hpp"
#include "ulpgauge/io/table/limits.hpp"
#include "ulpgauge/io/table/lines.hpp"
#include "ulpgauge/io/table/spelling.hpp"
#include "ulpgauge/number/numeral.hpp"
#include "ulpgauge/support/error.hpp"
#include "ulpgauge/support/spelling.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge {

using namespace table;

namespace {

constexpr auto npos = std::string_view::npos;

/// Such as #NUM!, #N/A or #####.
bool is_spreadsheet_error(std::string_view cell) {
  return cell.size() > 1 && cell[0] == '#' &&
         (cell[1] == '#' || (cell[1] >= 'A' && cell[1] <= 'Z')) && cell.find(' ') == npos;
}

} // namespace

class TableReader::Rows {
public:
  Rows(Lines source, std::vector<TableColumn> wanted, std::string_view mapping)
      : lines(std::move(source)), columns(std::move(wanted)),
        layout(read_layout(lines, sources_of(columns, mapping))), texts(columns.size(), "0"),
        line(layout.line), respelled_(columns.size()) {}

  template <class Number> bool next(std::vector<Number>& row) {
    if (!advance()) {
      check_whole_table();
      return false;
    }
    ++count;
    row.resize(columns.size());
    for (std::size_t c = 0; c < columns.size(); ++c) {
      row[c] = layout.positions[c] ? read<Number>(c, cells_.all()[*layout.positions[c]]) : Number();
    }
    return true;
  }

  Lines lines;
  std::vector<TableColumn> columns;
  Layout layout;
  std::vector<std::string_view> texts;
  std::uint64_t line;
  std::uint64_t count = 0;

private:
  [[noreturn]] void refuse(const std::string& cause) const {
    throw InputError(lines.place(line), cause);
  }

  [[noreturn]] void refuse(std::size_t column, std::string_view cell,
                           std::string_view cause) const {
    refuse(fmt::format("column {}: {} {}", quote(columns[column].name), quote(cell), cause));
  }

  /// A row that starts with a label such as "#1", or with "#NUM!", must not be skipped as a
  /// comment.
  [[nodiscard]] bool is_comment(std::string_view text) const {
    if (!comment_text(text)) {
      return false;
    }
    const auto& positions = layout.positions;
    if (cells_.filled() != layout.width || layout.width == 1) {
      return true;
    }
    const std::string_view first = cells_.all()[0];
    if (std::find(positions.begin(), positions.end(), 0) != positions.end()) {
      return !is_spreadsheet_error(first);
    }
    return comment_text(first).value_or("").find(' ') == 0 || first.size() == 1;
  }

  void read_past_line_breaks(std::string_view start) {
    record_ = start;
    // The record is split again after each line that has a quote, since only such a line can close
    // it. The limit on those lines keeps the time from growing quadratically.
    for (int tries = 0; tries < max_quoted_lines;) {
      const auto more = lines.next();
      if (!more || record_.size() + more->size() >= max_line_bytes) {
        break;
      }
      record_.append("\n").append(*more);
      if (more->find('"') != npos) {
        ++tries;
        if (cells_.split(record_, layout.separator)) {
          return;
        }
      }
    }
    refuse("a quote is opened and not closed");
  }

  bool advance() {
    while (const auto text = lines.next()) {
      const bool is_closed = cells_.split(*text, layout.separator);
      if (is_comment(*text) || (is_closed && cells_.filled() == 0)) {
        continue;
      }
      line = lines.number();
      if (!is_closed) {
        read_past_line_breaks(*text);
      }
      check_width();
      return true;
    }
    return false;
  }

  void check_width() const {
    const bool is_long = cells_.filled() > layout.width;
    if (is_long || cells_.all().size() < layout.width) {
      refuse(fmt::format("a ragged row: it has {} cells, and line {} has {}{}",
                         is_long ? cells_.filled() : cells_.all().size(), layout.line, layout.width,
                         is_long && layout.separator == ','
                             ? " (with decimal commas, separate the cells by semicolons)"
                             : ""));
    }
  }

  void check_whole_table() const {
    if (count == 0) {
      refuse("the table is empty: it has a header and no rows");
    }
    if (ambiguous_comma_ && !has_certain_comma_) {
      throw InputError(*ambiguous_comma_ + " is ambiguous: its comma may mark decimals or "
                                           "thousands; write the numbers with a point");
    }
  }

  /// A table has one decimal mark. Where it has both, one of them separates thousands.
  void note_decimal_mark(std::size_t column, std::string_view cell, bool is_comma) {
    (is_comma ? has_comma_ : has_point_) = true;
    if (has_comma_ && has_point_) {
      refuse(column, cell,
             "is ambiguous: the table has both points and commas in its numbers; save it with "
             "one decimal mark and no thousands separator");
    }
    if (!is_comma || has_certain_comma_) {
      return;
    }
    has_certain_comma_ = layout.separator == ';' || !may_group_thousands(cell);
    if (!ambiguous_comma_) {
      ambiguous_comma_ = fmt::format("{}: {}", lines.place(line), quote(cell));
    }
  }

  template <class Number> Number read(std::size_t c, std::string_view cell) {
    if (cell.size() > max_number_bytes) {
      refuse(c, cell, fmt::format("is past the limit of {} bytes for a number", max_number_bytes));
    }
    texts[c] = cell;
    const auto quick = parse_quickly(cell, columns[c].format);
    if (quick && !columns[c].is_count) {
      if (!has_point_ && cell.find('.') != npos && cell.find_first_of("xX") == npos) {
        note_decimal_mark(c, cell, false);
      }
      return *quick;
    }
    if constexpr (std::is_same_v<Number, double>) {
      return read_any_spelling(c, cell).to_double();
    } else {
      return read_any_spelling(c, cell);
    }
  }

  Real read_any_spelling(std::size_t c, std::string_view cell) {
    const TableColumn& column = columns[c];
    if (cell.empty()) {
      refuse(fmt::format("column {} is empty", quote(column.name)));
    }
    texts[c] = respelled_[c] = c_spelling(cell);
    const auto quick = parse_quickly(texts[c], column.format);
    const auto value = quick ? Real(*quick) : parse_number(texts[c], column.format);
    if (!value) {
      const bool is_grouped = std::count(texts[c].begin(), texts[c].end(), '.') > 1;
      refuse(c, cell,
             is_grouped ? "is not a number; save it with no thousands separator"
                        : "is not a number");
    }
    if (!value->is_finite() && !column.any_value) {
      refuse(c, cell, "is not a finite number of " + column.format.name());
    }
    if (column.is_count && (value->sign() < 0 || mpfr_integer_p(value->get()) == 0)) {
      refuse(c, cell, "is not a count: it must be a whole number that is not negative");
    }
    if (value->is_finite() && cell.find_first_of(".,") != npos && texts[c].find('x') == npos) {
      note_decimal_mark(c, cell, cell.find(',') != npos);
    }
    return *value;
  }

  static constexpr int max_quoted_lines = 100;

  Cells cells_;
  std::string record_;
  std::vector<std::string> respelled_;
  bool has_point_ = false;
  bool has_comma_ = false;
  bool has_certain_comma_ = false;
  /// The place and text of the first number with a comma.
  std::optional<std::string> ambiguous_comma_;
};

std::vector<TableColumn> table_columns(std::span<const Group> groups, const Format& format) {
  std::vector<TableColumn> columns;
  for (const Group& group : groups) {
    const bool is_count = group.role == Role::count;
    for (const std::string& name : group.columns) {
      columns.push_back({name, is_count ? Format::binary64() : format, is_count});
    }
  }
  return columns;
}

TableText one_row_table(const std::string& name, std::string_view assignments) {
  Cells entries;
  entries.split(assignments, ',');
  std::vector<std::string> names;
  std::vector<std::string> values;
  for (std::size_t k = 0; k < entries.filled(); ++k) {
    const std::string_view entry = entries.all()[k];
    const std::size_t equals = entry.find('=');
    if (equals == npos || entry.find_first_of("\r\n") != npos) {
      throw InputError(name, quote(entry) + " is not NAME=VALUE");
    }
    names.emplace_back(entry.substr(0, equals));
    values.emplace_back(entry.substr(equals + 1));
  }
  return {name, join(names, ",") + '\n' + join(values, ",") + '\n'};
}

std::string missing_columns(const std::vector<std::string>& missing,
                            const std::vector<std::string>& spare) {
  std::vector<std::string> quoted;
  std::transform(missing.begin(), missing.end(), std::back_inserter(quoted), quote);
  const auto meant = nearest_name(missing[0], spare);
  return fmt::format("missing column{} {}; {} other names with --columns {}=HEADING",
                     missing.size() > 1 ? "s" : "", join(quoted, ", "),
                     meant ? "did you mean " + quote(*meant) + "? Map" : "map",
                     printable(missing[0]));
}

TableReader::TableReader(const std::string& path, std::vector<TableColumn> columns,
                         std::string_view mapping)
    : rows_(std::make_unique<Rows>(Lines(path), std::move(columns), mapping)) {}

TableReader::TableReader(TableText text, std::vector<TableColumn> columns, std::string_view mapping)
    : rows_(std::make_unique<Rows>(Lines(std::move(text.name), std::move(text.content)),
                                   std::move(columns), mapping)) {}

TableReader::~TableReader() = default;

bool TableReader::has_column(std::size_t column) const {
  return rows_->layout.positions.at(column).has_value();
}

std::vector<std::string> TableReader::spare_headings() const {
  return table::spare_headings(rows_->layout);
}

bool TableReader::next(std::vector<Real>& row) { return rows_->next(row); }

bool TableReader::next(std::vector<double>& row) { return rows_->next(row); }

std::string_view TableReader::text(std::size_t column) const { return rows_->texts.at(column); }

std::uint64_t TableReader::row_number() const { return rows_->count; }

std::string TableReader::place() const { return rows_->lines.place(rows_->line); }

} // namespace ulpgauge
