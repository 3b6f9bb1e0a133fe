#include "ulpgauge/io/table/reader.hpp"

#include <algorithm>
#include <type_traits>

#include <fmt/core.h>

#include "ulpgauge/io/table/spelling.hpp"
#include "ulpgauge/number/numeral.hpp"
#include "ulpgauge/support/error.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge {

using namespace table;

namespace {

constexpr auto npos = std::string_view::npos;

/// `text` is in C's spelling.
const char* why_not_a_number(std::string_view text) {
  if (text.find("np.") != npos) {
    return "is NumPy's repr of a number, and not the number; print float(x), or use np.savetxt";
  }
  return std::ranges::count(text, '.') > 1 ? "is not a number; save it with no thousands separator"
                                           : "is not a number";
}

} // namespace

TableReader::TableReader(Lines lines, std::vector<TableColumn> columns, std::string_view mapping)
    : columns_(std::move(columns)), rows_(std::move(lines), columns_, mapping),
      texts_(columns_.size(), "0"), respelled_(columns_.size()) {}

void TableReader::refuse(std::size_t column, std::string_view cell, std::string_view cause) const {
  throw InputError(
      place(), fmt::format("column {}: {} {}", quote(columns_[column].name), quote(cell), cause));
}

/// A table has one decimal mark. Where it has both, one of them separates thousands.
void TableReader::note_decimal_mark(std::size_t column, std::string_view cell, bool is_comma) {
  (is_comma ? has_comma_ : has_point_) = true;
  if (has_comma_ && has_point_) {
    refuse(column, cell,
           "is ambiguous: the table has both points and commas in its numbers; save it with "
           "one decimal mark and no thousands separator");
  }
  if (!is_comma || has_certain_comma_) {
    return;
  }
  has_certain_comma_ = layout().separator == ';' || !may_group_thousands(cell);
  if (!ambiguous_comma_) {
    ambiguous_comma_ = fmt::format("{}: {}", place(), quote(cell));
  }
}

template <class Number> Number TableReader::read(std::size_t c, std::string_view cell) {
  if (cell.size() > max_number_bytes) {
    refuse(c, cell, fmt::format("is past the limit of {} bytes for a number", max_number_bytes));
  }
  texts_[c] = cell;
  const auto quick = parse_quickly(cell, columns_[c].format);
  if (quick && !columns_[c].is_count) {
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

Real TableReader::read_any_spelling(std::size_t c, std::string_view cell) {
  const TableColumn& column = columns_[c];
  if (cell.empty()) {
    rows_.refuse(fmt::format("column {} is empty", quote(column.name)));
  }
  texts_[c] = respelled_[c] = c_spelling(cell);
  const auto quick = parse_quickly(texts_[c], column.format);
  const auto value = quick ? Real(*quick) : parse_number(texts_[c], column.format);
  if (!value) {
    refuse(c, cell, why_not_a_number(texts_[c]));
  }
  if (!value->is_finite() && !column.any_value) {
    refuse(c, cell, "is not a finite number of " + column.format.name());
  }
  if (column.is_count && (value->sign() < 0 || mpfr_integer_p(value->get()) == 0)) {
    refuse(c, cell, "is not a count: it must be a whole number that is not negative");
  }
  if (value->is_finite() && cell.find_first_of(".,") != npos && texts_[c].find('x') == npos) {
    note_decimal_mark(c, cell, cell.find(',') != npos);
  }
  return *value;
}

template <class Number> bool TableReader::next(std::vector<Number>& row) {
  if (!rows_.advance()) {
    if (ambiguous_comma_ && !has_certain_comma_) {
      throw InputError(*ambiguous_comma_ + " is ambiguous: its comma may mark decimals or "
                                           "thousands; write the numbers with a point");
    }
    return false;
  }
  row.resize(columns_.size());
  for (std::size_t c = 0; c < columns_.size(); ++c) {
    row[c] = has_column(c) ? read<Number>(c, rows_.cells()[*layout().positions[c]]) : Number();
  }
  return true;
}

template bool TableReader::next(std::vector<Real>&);
template bool TableReader::next(std::vector<double>&);

std::vector<TableColumn> table_columns(std::span<const Group> groups, const Format& format) {
  std::vector<TableColumn> columns;
  for (const Group& group : groups) {
    const bool is_count = group.role == Role::count;
    for (const std::string& name : group.columns) {
      columns.push_back(
          {name, is_count ? Format::binary64() : group.format.value_or(format), is_count});
    }
  }
  return columns;
}

TableText one_row_table(const std::string& name, std::string_view assignments) {
  std::vector<std::string> names;
  std::vector<std::string> values;
  for (const std::string& entry : entries_of(assignments)) {
    const std::size_t equals = entry.find('=');
    if (equals == npos || entry.find_first_of("\r\n") != npos) {
      throw InputError(name, quote(entry) + " is not NAME=VALUE");
    }
    names.emplace_back(entry.substr(0, equals));
    values.emplace_back(entry.substr(equals + 1));
  }
  return {name, join(names, ",") + '\n' + join(values, ",") + '\n'};
}

} // namespace ulpgauge
