// A line cut into cells.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ulpgauge::table {

/// The separator that stands for any run of spaces and tabs.
constexpr char blanks = ' ';

/// Without the spaces, tabs and no-break spaces at either end.
std::string_view trimmed(std::string_view text);

/// What follows the mark, if the line starts as a comment does in some language: # % ! //
std::optional<std::string_view> comment_text(std::string_view line);

/// The entries of a list with commas, such as the value of an option.
std::vector<std::string> entries_of(std::string_view list);

class Cells {
public:
  /// Cells are trimmed, lose their quotes, and last as long as `line` or until the next call.
  /// Gives false if the line ends inside quotes.
  bool split(std::string_view line, char separator);

  [[nodiscard]] const std::vector<std::string_view>& all() const { return cells_; }
  /// The number of cells, up to the last that is not empty.
  [[nodiscard]] std::size_t filled() const;

private:
  bool split_quoted(std::string_view line, char separator);
  void add(std::string_view cell, char separator);

  std::vector<std::string_view> cells_;
  std::vector<std::string> unquoted_;
};

} // namespace ulpgauge::table
