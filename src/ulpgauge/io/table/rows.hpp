// Which of the lines below a header are rows, and their cells.
#pragma once

#include <map>

#include "ulpgauge/io/table/cells.hpp"
#include "ulpgauge/io/table/layout.hpp"

namespace ulpgauge::table {

/// A line that may be a row is either given or noted. Throws InputError.
class Rows {
public:
  /// `mapping` is as for read_layout.
  Rows(Lines lines, std::span<const TableColumn> columns, std::string_view mapping);

  /// Goes to the next row; false at the end. A table with no rows is refused.
  bool advance();

  [[nodiscard]] const Layout& layout() const { return layout_; }
  /// Of the present row: at least layout().width cells, its number from 1, and "FILE:LINE".
  [[nodiscard]] const std::vector<std::string_view>& cells() const { return cells_.all(); }
  [[nodiscard]] std::uint64_t number() const { return count_; }
  [[nodiscard]] std::string place() const { return lines_.place(line_); }
  /// Whether the file seems to end inside a wanted number of the present row.
  [[nodiscard]] bool seems_cut() const { return seems_cut_; }

  /// A line for each kind of doubt so far, with its first place. Whoever reads the table must show
  /// them to the user.
  [[nodiscard]] std::string notes() const;

  /// Throws for the present row.
  [[noreturn]] void refuse(const std::string& cause) const;

private:
  struct Note {
    std::string first;
    std::uint64_t count = 0;
  };

  void note(std::string_view text, std::string_view doubt);
  [[nodiscard]] bool is_wanted(std::size_t position) const;
  bool is_row_despite_its_mark(std::string_view text);
  bool is_total();
  void read_past_line_breaks(std::string_view start);
  void check_width() const;
  void check_last_cell();

  Lines lines_;
  Layout layout_;
  std::uint64_t line_;
  std::uint64_t count_ = 0;
  Cells cells_;
  std::string record_;
  /// The length of the shortest number in the last column that a program seems to have printed.
  std::optional<std::size_t> shortest_printed_;
  bool seems_cut_ = false;
  std::map<std::string_view, Note> notes_;
};

} // namespace ulpgauge::table
