#include "ulpgauge/io/table/headings.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <fmt/core.h>

#include "ulpgauge/io/table/cells.hpp"
#include "ulpgauge/support/error.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge::table {
namespace {

std::string key_of(std::string_view name) {
  std::string key = lower_case(name);
  std::ranges::replace_if(key, boost::is_any_of(" \n"), '_');
  return key;
}

std::string_view without_unit(std::string_view heading) {
  if (heading.ends_with(']') || heading.ends_with(')')) {
    heading = heading.substr(0, heading.find_first_of("[("));
  }
  return heading.substr(0, heading.find_last_not_of(" \n_") + 1);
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

} // namespace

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

std::vector<std::size_t> find_heading(std::span<const std::string> headings,
                                      std::string_view name) {
  const std::string key = key_of(name);
  std::vector<std::size_t> exact;
  std::vector<std::size_t> with_unit;
  for (std::size_t k = 0; k < headings.size() && !key.empty(); ++k) {
    if (key_of(headings[k]) == key) {
      exact.push_back(k);
    } else if (key_of(without_unit(headings[k])) == key) {
      with_unit.push_back(k);
    }
  }
  return exact.empty() ? with_unit : exact;
}

bool has_odd_unit(std::string_view heading) {
  constexpr std::array<std::string_view, 7> plain{"", "s", "m", "kg", "N", "Nm", "rad"};
  std::vector<std::string> symbols;
  boost::split(symbols, heading.substr(without_unit(heading).size()),
               boost::is_any_of("[]() \n_*/.^-12"));
  return std::ranges::any_of(
      symbols, [&](const std::string& symbol) { return std::ranges::count(plain, symbol) == 0; });
}

} // namespace ulpgauge::table
