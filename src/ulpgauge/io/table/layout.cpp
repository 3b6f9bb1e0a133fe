#include "ulpgauge/io/table/layout.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include <fmt/core.h>

#include "ulpgauge/io/table/cells.hpp"
#include "ulpgauge/io/table/spelling.hpp"
#include "ulpgauge/support/error.hpp"
#include "ulpgauge/support/spelling.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge::table {
namespace {

constexpr std::size_t max_columns = 16384;

/// Where one wanted column is to be found: under a heading or, failing that, at a position.
struct Source {
  std::string heading;
  std::optional<std::size_t> position;
  bool is_required = true;
};

/// Where two separators fit a line equally well, the earlier wins.
constexpr std::array separators{';', '\t', ',', blanks};

/// "Out X" and "out_x" are one name.
std::string key_of(std::string_view name) {
  std::string key = lower_case(name);
  std::replace(key.begin(), key.end(), ' ', '_');
  return key;
}

Source source_named(std::string_view text) {
  std::size_t position = 0;
  const auto [stop, error] = std::from_chars(text.begin(), text.end(), position);
  if (text.empty() || stop != text.end()) {
    return {.heading = std::string(text)};
  }
  if (error != std::errc() || position < 1 || position > max_columns) {
    throw InputError("--columns", fmt::format("positions run from 1 to {}, and {} is not one",
                                              max_columns, quote(text)));
  }
  return {.position = position - 1};
}

std::vector<Source> sources_of(std::span<const TableColumn> columns, std::string_view mapping) {
  std::vector<Source> sources;
  std::vector<std::string> names;
  for (const TableColumn& column : columns) {
    sources.push_back({.heading = column.name, .is_required = !column.optional});
    names.push_back(key_of(column.name));
  }
  const std::vector<std::string> entries = entries_of(mapping);
  const bool is_list = mapping.find('=') == std::string_view::npos;
  std::vector<bool> is_mapped(columns.size());
  for (std::size_t k = 0; k < entries.size(); ++k) {
    const std::string_view entry = entries[k];
    const std::size_t equals = entry.find('=');
    const std::string_view name = trimmed(entry.substr(0, equals));
    if (is_list && (name.empty() || name == "_" || name == "-")) {
      continue;
    }
    if (!is_list && (equals == std::string_view::npos || equals + 1 == entry.size())) {
      throw InputError("--columns", quote(entry) + " is not NAME=HEADING or NAME=POSITION");
    }
    const auto index = static_cast<std::size_t>(
        std::find(names.begin(), names.end(), key_of(name)) - names.begin());
    if (index == names.size()) {
      throw InputError("--columns", unknown_name("column", name, names));
    }
    if (is_mapped[index]) {
      throw InputError("--columns", fmt::format("the column {} is repeated", quote(name)));
    }
    is_mapped[index] = true;
    sources[index] =
        is_list ? Source{.position = k} : source_named(trimmed(entry.substr(equals + 1)));
  }
  return sources;
}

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

/// A line tried as the header: how many of the wanted headings it has, and which of the required
/// ones it lacks.
struct Header {
  Layout layout;
  std::size_t found = 0;
  std::vector<std::string> missing;

  [[nodiscard]] bool is_complete() const { return found > 0 && missing.empty(); }
};

Header as_header(std::string_view line, char separator, std::span<const Source> sources,
                 const Lines& lines) {
  Header header{.layout = {.separator = separator, .line = lines.number()}};
  std::vector<std::string> keys;
  header.layout.headings = cells_of(line, separator, lines);
  std::ranges::transform(header.layout.headings, std::back_inserter(keys), key_of);
  header.layout.width = keys.size();
  for (const Source& source : sources) {
    auto& position = header.layout.positions.emplace_back(source.position);
    const auto match = std::find(keys.begin(), keys.end(), key_of(source.heading));
    if (!position && match != keys.end()) {
      position = static_cast<std::size_t>(match - keys.begin());
      ++header.found;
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

/// The layout of a table that starts with this line, if it has numbers for most of the sources.
std::optional<Layout> as_first_row(std::string_view line, std::span<const Source> sources,
                                   const Lines& lines) {
  const auto required = std::ranges::count_if(sources, &Source::is_required);
  std::optional<Layout> best;
  std::ptrdiff_t best_score = 0;
  for (const char separator : separators) {
    const auto row = cells_of(line, separator, lines);
    const auto numbers = std::count_if(row.begin(), row.end(), is_number);
    const std::ptrdiff_t score = numbers - (std::ssize(row) - numbers);
    if (2 * numbers > required && (!best || score > best_score)) {
      best = Layout{.separator = separator, .width = row.size(), .line = lines.number()};
      best_score = score;
    }
  }
  for (std::size_t k = 0; best && k < sources.size(); ++k) {
    best->positions.push_back(sources[k].position);
  }
  return best;
}

Layout validated(Layout layout, std::span<const Source> sources, const Lines& lines) {
  for (std::size_t k = 0; k < sources.size(); ++k) {
    const std::size_t position = layout.positions[k].value_or(0);
    if (position >= layout.width) {
      throw InputError(lines.place(layout.line),
                       fmt::format("--columns asks for column {}, and there are only {}",
                                   position + 1, layout.width));
    }
    if (!layout.positions[k] || sources[k].position) {
      continue;
    }
    for (std::size_t other = position + 1; other < layout.width; ++other) {
      if (key_of(layout.headings[other]) == key_of(sources[k].heading)) {
        throw InputError(lines.place(layout.line),
                         fmt::format("the column {} is repeated, as columns {} and {}",
                                     quote(sources[k].heading), position + 1, other + 1));
      }
    }
  }
  return layout;
}

} // namespace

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
  const bool needs_header =
      std::ranges::any_of(sources, [](const Source& s) { return s.is_required && !s.position; });
  // NumPy writes its header as a comment, which counts unless a plain header follows.
  Header best;
  std::optional<Layout> first_row;
  while (const auto line = lines.next()) {
    if (lines.number() > max_preamble_lines) {
      throw InputError(
          lines.place(lines.number()),
          fmt::format("the table does not start within the limit of {} lines", max_preamble_lines));
    }
    const auto comment = comment_text(*line);
    Header header = as_header(comment.value_or(*line), sources, lines);
    if (!comment && header.is_complete()) {
      return validated(std::move(header.layout), sources, lines);
    }
    if (!comment && header.layout.width > 0) {
      first_row = as_first_row(*line, sources, lines);
      if (first_row || best.is_complete()) {
        lines.put_back();
        break;
      }
    }
    if (header.found >= best.found && (header.found > 0 || (!comment && header.layout.width > 0))) {
      best = std::move(header);
    }
  }
  if (best.is_complete()) {
    return validated(std::move(best.layout), sources, lines);
  }
  if (first_row && !needs_header) {
    return validated(std::move(*first_row), sources, lines);
  }
  if (best.layout.width > 0 && needs_header) {
    throw InputError(lines.place(best.layout.line), best.layout.lacks(best.missing));
  }
  if (first_row) {
    throw InputError(lines.place(first_row->line),
                     "the table has no header; add one, or list its columns with --columns");
  }
  throw InputError(lines.place(std::max<std::uint64_t>(lines.number(), 1)),
                   "the table is empty: it has no rows of numbers");
}

} // namespace ulpgauge::table
