#include "ulpgauge/io/table/cells.hpp"

#include <algorithm>
#include <new>

#include <csv.h>

namespace ulpgauge::table {

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view no_break_space = "\xC2\xA0";
  const auto is_blank = [](char c) { return c == ' ' || c == '\t'; };
  while (!text.empty() && (is_blank(text.front()) || text.starts_with(no_break_space))) {
    text.remove_prefix(is_blank(text.front()) ? 1 : no_break_space.size());
  }
  while (!text.empty() && (is_blank(text.back()) || text.ends_with(no_break_space))) {
    text.remove_suffix(is_blank(text.back()) ? 1 : no_break_space.size());
  }
  return text;
}

std::optional<std::string_view> comment_text(std::string_view line) {
  line = trimmed(line);
  for (const std::string_view mark : {"#", "%", "!", "//", "```"}) {
    if (line.starts_with(mark)) {
      return line.substr(std::min(line.find_first_not_of(mark), line.size()));
    }
  }
  return std::nullopt;
}

std::vector<std::string> entries_of(std::string_view list) {
  Cells entries;
  entries.split(list, ',');
  return {entries.all().begin(), entries.all().begin() + std::ptrdiff_t(entries.filled())};
}

void Cells::add(std::string_view cell, char separator) {
  if (separator != blanks || !cell.empty()) {
    cells_.push_back(trimmed(cell));
  }
}

bool Cells::split(std::string_view line, char separator) {
  cells_.clear();
  if (line.find('"') != std::string_view::npos) {
    return split_quoted(line, separator);
  }
  // Nearly every line is of this kind, and needs neither a state machine nor a copy.
  while (true) {
    const std::size_t end = separator == blanks ? line.find_first_of(" \t") : line.find(separator);
    add(line.substr(0, end), separator);
    if (end == std::string_view::npos) {
      return true;
    }
    line.remove_prefix(end + 1);
  }
}

bool Cells::split_quoted(std::string_view line, char separator) {
  std::string text = std::string(line) + '\n';
  if (separator == blanks) {
    std::replace(text.begin(), text.end(), '\t', ' ');
  }
  struct Record {
    std::vector<std::string>& cells;
    bool is_complete = false;
  } record{unquoted_};
  unquoted_.clear();
  const auto on_cell = [](void* cell, std::size_t size, void* target) {
    static_cast<Record*>(target)->cells.emplace_back(
        std::string_view(static_cast<const char*>(cell), size));
  };
  const auto on_end = [](int, void* target) { static_cast<Record*>(target)->is_complete = true; };

  csv_parser parser{};
  csv_init(&parser, 0);
  csv_set_delim(&parser, static_cast<unsigned char>(separator));
  csv_set_blk_size(&parser, text.size());
  const std::size_t parsed = csv_parse(&parser, text.data(), text.size(), on_cell, on_end, &record);
  csv_free(&parser);
  if (parsed != text.size()) {
    throw std::bad_alloc();
  }
  for (const std::string& cell : unquoted_) {
    add(cell, separator);
  }
  return record.is_complete;
}

std::size_t Cells::filled() const {
  std::size_t count = cells_.size();
  while (count > 0 && cells_[count - 1].empty()) {
    --count;
  }
  return count;
}

} // namespace ulpgauge::table
