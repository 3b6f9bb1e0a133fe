#include "ulpgauge/io/table/layout.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/core.h>

#include "ulpgauge/io/table/cells.hpp"
#include "ulpgauge/io/table/headings.hpp"
#include "ulpgauge/io/table/spelling.hpp"
#include "ulpgauge/support/error.hpp"
#include "ulpgauge/support/spelling.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge::table {
namespace {

/// Where two separators fit a line equally well, the earlier wins.
constexpr std::array separators{';', '\t', ',', '|', blanks};

std::vector<std::string> cells_of(std::string_view line, char separator, const Lines& lines) {
  Cells cells;
  cells.split(line, separator);
  if (separator != blanks && cells.filled() > max_columns) {
    throw InputError(lines.place(lines.number()),
                     fmt::format("the line is past the limit of {} columns", max_columns));
  }
  std::vector<std::string> filled(cells.all().begin(), cells.all().end());
  filled.resize(std::min(cells.filled(), max_columns));
  return filled;
}

/// Between blanks, a unit in brackets is cut off its heading. This puts it back.
std::vector<std::string> headings_of(std::string_view line, char separator, const Lines& lines) {
  std::vector<std::string> headings;
  for (const std::string& cell : cells_of(line, separator, lines)) {
    const std::size_t opening = cell.find_first_of("[(");
    if (separator == blanks && !headings.empty() &&
        (opening == 0 || cell.find_first_of("])") < opening)) {
      headings.back() += ' ' + cell;
    } else {
      headings.push_back(cell);
    }
  }
  return headings;
}

/// A line tried as the header: how many of the wanted headings it has, and which of the required
/// ones it lacks.
struct Header {
  Layout layout;
  std::size_t found = 0;
  std::vector<std::string> missing;
  bool ends_in_quotes = false;

  [[nodiscard]] bool is_complete() const { return found > 0 && missing.empty() && !ends_in_quotes; }
};

Header as_header(std::string_view line, char separator, std::span<const Source> sources,
                 const Lines& lines) {
  Header header{.layout = {.separator = separator, .line = lines.number()}};
  const auto& headings = header.layout.headings = headings_of(line, separator, lines);
  header.layout.width = headings.size();
  for (const Source& source : sources) {
    auto& position = header.layout.positions.emplace_back(source.position);
    if (const auto matches = find_heading(headings, source.heading); !matches.empty()) {
      position = matches[0];
      ++header.found;
      if (has_odd_unit(headings[*position]) && !has_odd_unit(source.heading)) {
        header.layout.odd_unit = headings[*position];
      }
    }
    if (!position && source.is_required) {
      header.missing.push_back(source.heading);
    }
  }
  return header;
}

Header as_header(std::string_view line, std::span<const Source> sources, const Lines& lines) {
  Header best;
  for (const char separator : separators) {
    Header header = as_header(line, separator, sources, lines);
    if (header.found > best.found || (best.found == 0 && best.layout.width <= 1)) {
      best = std::move(header);
    }
  }
  return best;
}

/// A line that is no comment, tried as the header or as the end of one that has line breaks in its
/// quotes. `open` keeps the lines from a quote that is not yet closed, which a title may have too.
Header as_plain_header(std::string_view line, std::string& open, std::span<const Source> sources,
                       const Lines& lines) {
  Header header = as_header(line, sources, lines);
  header.layout.header = line;
  const bool has_odd_quotes = std::ranges::count(line, '"') % 2 == 1;
  if (open.empty() || open.size() > max_line_bytes) {
    open = has_odd_quotes ? line : "";
  } else if (open.append("\n").append(line); has_odd_quotes) {
    const std::string record = std::exchange(open, {});
    Header whole = as_header(record, sources, lines);
    if (whole.found >= header.found &&
        !Cells().split(record.substr(0, record.find('\n')), whole.layout.separator)) {
      return whole;
    }
  }
  header.ends_in_quotes = !Cells().split(line, header.layout.separator);
  return header;
}

/// The layout of a table that starts with this line, if it has numbers for most of the required
/// sources. If none is required, or the line starts as a comment does, it must be mostly numbers.
std::optional<Layout> as_first_row(std::string_view line, std::span<const Source> sources,
                                   const Lines& lines) {
  const auto required = std::ranges::count_if(sources, &Source::is_required);
  std::optional<Layout> best;
  std::ptrdiff_t best_score = 0;
  const auto comment = comment_text(line);
  for (const char separator : separators) {
    const bool is_marked = comment && !is_spreadsheet_error(line.substr(0, line.find(separator)));
    const auto row = cells_of(is_marked ? *comment : line, separator, lines);
    const auto numbers = std::ranges::count_if(row, is_value);
    const std::ptrdiff_t score = numbers - (std::ssize(row) - numbers);
    if (2 * numbers > required && (score > 0 || (!comment && required > 0)) &&
        (!best || score > best_score)) {
      best = Layout{.separator = separator, .width = row.size(), .line = lines.number()};
      best_score = score;
    }
  }
  for (std::size_t k = 0; best && k < sources.size(); ++k) {
    best->positions.push_back(sources[k].position);
  }
  return best;
}

Layout validated(Layout layout, std::span<const Source> sources, std::string_view mapping,
                 const Lines& lines) {
  const std::string place = lines.place(layout.line);
  const std::size_t listed =
      mapping.find('=') == std::string_view::npos ? entries_of(mapping).size() : 0;
  if (listed > 0 && listed < layout.width) {
    throw InputError(place,
                     fmt::format("--columns lists {} columns, and the table has {}; list them all, "
                                 "with _ for each one to skip, or give NAME=POSITION",
                                 listed, layout.width));
  }
  for (const Source& source : sources) {
    if (source.position >= layout.width) {
      throw InputError(place, fmt::format("--columns asks for column {}, and there are only {}",
                                          *source.position + 1, layout.width));
    }
    if (const auto matches = find_heading(layout.headings, source.heading); matches.size() > 1) {
      throw InputError(place, fmt::format("the column {} is repeated, as columns {} and {}",
                                          quote(source.heading), matches[0] + 1, matches[1] + 1));
    }
  }
  return layout;
}

bool needs_heading(const Source& source) { return source.is_required && !source.position; }

/// `best` is the likeliest header.
[[noreturn]] void refuse_start(const Header& best, bool needs_header,
                               const std::optional<Layout>& first_row, const Lines& lines) {
  if (best.layout.width > 0 && needs_header) {
    throw InputError(lines.place(best.layout.line), best.ends_in_quotes && best.found > 0
                                                        ? "a quote is opened and not closed"
                                                        : best.layout.lacks(best.missing));
  }
  if (first_row) {
    throw InputError(lines.place(first_row->line),
                     "the table has no header; add one, or list its columns with --columns");
  }
  throw InputError(lines.place(std::max<std::uint64_t>(lines.number(), 1)),
                   "the table is empty: it has no rows of numbers");
}

} // namespace

void Layout::fit_to(std::string_view row) {
  Cells cells;
  cells.split(row, separator);
  // Every heading stands over its own column, and the first cell is to the left of them all.
  if (separator == blanks && cells.filled() == width + 1 && row.size() == header.size() &&
      row.find(' ', row.find_first_not_of(' ')) < header.find_first_not_of(' ')) {
    ++width;
    headings.emplace(headings.begin());
    for (auto& position : positions) {
      position = position ? std::optional(*position + 1) : std::nullopt;
    }
  } else if (cells.all().size() == 1 && width > 1) {
    const auto* const other = std::ranges::find_if(separators, [&](char candidate) {
      cells.split(row, candidate);
      return cells.filled() == width &&
             2 * std::ranges::count_if(cells.all(), is_value) > std::ssize(cells.all());
    });
    separator = other == separators.end() ? separator : *other;
  }
}

std::vector<std::string> Layout::spare_headings() const {
  std::vector<std::string> spare;
  for (std::size_t k = 0; k < headings.size(); ++k) {
    if (!headings[k].empty() && std::count(positions.begin(), positions.end(), k) == 0) {
      spare.push_back(headings[k]);
    }
  }
  return spare;
}

std::string Layout::lacks(const std::vector<std::string>& names) const {
  std::vector<std::string> quoted;
  std::ranges::transform(names, std::back_inserter(quoted), quote);
  const auto meant = nearest_name(names[0], spare_headings());
  return fmt::format("missing column{} {}; {} other names with --columns {}=HEADING",
                     names.size() > 1 ? "s" : "", join(quoted, ", "),
                     meant ? "did you mean " + quote(*meant) + "? Map" : "map",
                     printable(names[0]));
}

Layout read_layout(Lines& lines, std::span<const TableColumn> columns, std::string_view mapping) {
  const std::vector<Source> sources = sources_of(columns, mapping);
  const bool needs_header = std::ranges::any_of(sources, needs_heading);
  const bool is_positional = !needs_header && std::ranges::any_of(sources, &Source::is_required);
  // NumPy writes its header as a comment, which counts unless a plain header follows.
  Header best;
  std::optional<Layout> first_row;
  std::string open;
  while (const auto line = lines.next()) {
    if (lines.number() > max_preamble_lines) {
      throw InputError(
          lines.place(lines.number()),
          fmt::format("the table does not start within the limit of {} lines", max_preamble_lines));
    }
    const auto comment = comment_text(*line);
    Header header = comment ? as_header(*comment, sources, lines)
                            : as_plain_header(*line, open, sources, lines);
    const bool is_plain = !comment && header.layout.width > 0;
    if (is_plain && header.is_complete()) {
      return validated(std::move(header.layout), sources, mapping, lines);
    }
    if (is_plain || best.is_complete() || is_positional) {
      first_row = as_first_row(*line, sources, lines);
    }
    if (first_row || (is_plain && best.is_complete())) {
      lines.put_back();
      break;
    }
    if (header.found >= best.found && (header.found > 0 || is_plain)) {
      best = std::move(header);
    }
  }
  if (!best.is_complete() && (!first_row || needs_header)) {
    refuse_start(best, needs_header, first_row, lines);
  }
  return validated(best.is_complete() ? best.layout : *first_row, sources, mapping, lines);
}

} // namespace ulpgauge::table
