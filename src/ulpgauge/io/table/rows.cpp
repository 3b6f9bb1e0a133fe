#include "ulpgauge/io/table/rows.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "ulpgauge/io/table/spelling.hpp"
#include "ulpgauge/support/error.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge::table {
namespace {

constexpr auto npos = std::string_view::npos;
constexpr int max_quoted_lines = 100;

constexpr std::array totals{"total",  "totals", "subtotal", "grand total", "totale", "totaal",
                            "gesamt", "summe",  "итого",    "Итого",       "合計",   "合计"};
/// These could as well name a test case.
constexpr std::array summaries{"sum", "mean", "average", "median"};

/// A line that is drawn under a header, as in Markdown.
bool is_rule(std::string_view text) {
  return text.find_first_not_of("-=+|: \t") == npos &&
         (text.find("---") != npos || text.find("===") != npos);
}

} // namespace

Rows::Rows(Lines lines, std::span<const TableColumn> columns, std::string_view mapping)
    : lines_(std::move(lines)), layout_(read_layout(lines_, columns, mapping)),
      line_(layout_.line) {
  if (!layout_.odd_unit.empty()) {
    note(layout_.odd_unit, "is read as it stands: units are not converted");
  }
}

void Rows::note(std::string_view text, std::string_view doubt) {
  if (Note& kind = notes_[doubt]; kind.count++ == 0) {
    kind.first = fmt::format("{}: note: {} {}", place(), quote(text), doubt);
  }
}

std::string Rows::notes() const {
  std::string text;
  for (const auto& [doubt, kind] : notes_) {
    text += kind.first + (kind.count > 1 ? fmt::format(" ({} such lines)\n", kind.count) : "\n");
  }
  return text;
}

void Rows::refuse(const std::string& cause) const {
  throw InputError(
      place(), cause + (lines_.is_ended()
                            ? ""
                            : "; the file ends inside this line, so it may have been cut short"));
}

bool Rows::is_wanted(std::size_t position) const {
  return std::ranges::find(layout_.positions, position) != layout_.positions.end();
}

/// For a line that starts as a comment does. It may have a label such as "#2" or "% error", or
/// "#NUM!" in place of its first number.
bool Rows::is_row_despite_its_mark(std::string_view text) {
  const auto& positions = layout_.positions;
  const bool has_width = cells_.filled() <= layout_.width &&
                         std::ranges::all_of(positions, [&](auto p) { return p < cells().size(); });
  const bool has_values = 2 * std::ranges::count_if(cells(), is_value) >
                          std::ranges::count_if(positions, [](auto p) { return p.has_value(); });
  if (has_width && is_wanted(0) && is_spreadsheet_error(cells()[0])) {
    return true;
  }
  if (has_width && has_values && !is_wanted(0)) {
    note(cells()[0], "is read as a row's label; if the row is commented out, delete it");
    return true;
  }
  if (has_width || has_values) {
    note(text, "is left out as a comment, though it could be a row");
  }
  return false;
}

/// Reads the row's labels: its first cell, and any other before the first wanted one.
bool Rows::is_total() {
  for (std::size_t k = 0; k < cells().size() && (k == 0 || !(is_wanted(k - 1) || is_wanted(k)));
       ++k) {
    const std::string_view cell = cells()[k];
    if (cell.empty() || static_cast<unsigned char>(cell[0]) < 'A') {
      continue;
    }
    const std::string label = lower_case(trimmed(cell.substr(0, cell.find(':'))));
    if (std::ranges::count(totals, label) != 0) {
      note(cell,
           "is taken for a row of totals, and left out; if it is data, give it another label");
      return true;
    }
    if (std::ranges::count(summaries, label) != 0) {
      note(cell, "is read as a row's label; if the row sums up the others, delete it");
    }
  }
  return false;
}

void Rows::read_past_line_breaks(std::string_view start) {
  record_ = start;
  // The record is split again after each line that has a quote, since only such a line can close
  // it. The limit on those lines keeps the time from growing quadratically.
  for (int tries = 0; tries < max_quoted_lines;) {
    const auto more = lines_.next();
    if (!more || record_.size() + more->size() >= max_line_bytes) {
      break;
    }
    record_.append("\n").append(*more);
    if (more->find('"') != npos) {
      ++tries;
      if (cells_.split(record_, layout_.separator)) {
        return;
      }
    }
  }
  refuse("a quote is opened and not closed");
}

void Rows::check_width() const {
  const bool is_long = cells_.filled() > layout_.width;
  if (is_long || cells().size() < layout_.width) {
    refuse(fmt::format("a ragged row: it has {} cells, and line {} has {}{}{}",
                       is_long ? cells_.filled() : cells().size(), layout_.line, layout_.width,
                       count_ == 0 && cells_.filled() == layout_.width + 1
                           ? "; if the rows start with an index, give that a heading"
                           : "",
                       is_long && layout_.separator == ','
                           ? " (with decimal commas, separate the cells by semicolons)"
                           : ""));
  }
}

/// Many whole files lack their last line end, so the number must also be shorter than those above.
void Rows::check_last_cell() {
  constexpr std::size_t longest_typed = 7;
  const std::string_view cell = cells()[layout_.width - 1];
  const std::size_t length = cell.size() - (cell.starts_with('-') ? 1 : 0);
  seems_cut_ = !lines_.is_ended() && cells().size() == layout_.width &&
               length < shortest_printed_ && is_wanted(layout_.width - 1);
  if (seems_cut_) {
    note(cell, "may have been cut short: it is shorter than the numbers above it, and the last "
               "line has no line end");
  } else if (length > longest_typed) {
    shortest_printed_ = std::min(length, shortest_printed_.value_or(length));
  }
}

bool Rows::advance() {
  while (const auto text = lines_.next()) {
    if (count_ == 0) {
      layout_.fit_to(*text);
    }
    const bool is_closed = cells_.split(*text, layout_.separator);
    if ((is_closed && cells_.filled() == 0) || is_rule(*text)) {
      continue;
    }
    line_ = lines_.number();
    if (comment_text(*text) && !is_row_despite_its_mark(*text)) {
      continue;
    }
    if (!is_closed) {
      read_past_line_breaks(*text);
    }
    if (!is_total()) {
      check_width();
      check_last_cell();
      ++count_;
      return true;
    }
  }
  if (count_ == 0) {
    const std::string doubts = '\n' + notes();
    throw InputError(lines_.place(layout_.line), "the table is empty: it has a header and no rows" +
                                                     doubts.substr(0, doubts.size() - 1));
  }
  return false;
}

} // namespace ulpgauge::table
