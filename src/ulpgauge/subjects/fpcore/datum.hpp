// The s-expressions that FPCore is written in.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ulpgauge::fpcore {

constexpr std::size_t max_file_bytes = 1U << 20U;
constexpr std::size_t max_depth = 200;
constexpr std::size_t max_atom_bytes = 2000;

struct Datum {
  enum class Kind : std::uint8_t { atom, string, list };

  Kind kind = Kind::list;
  /// An atom as written, or a string's characters.
  std::string text;
  std::vector<Datum> items;
  std::size_t line = 0;
  std::size_t column = 0;

  [[nodiscard]] bool is(std::string_view atom) const { return kind == Kind::atom && text == atom; }
  [[nodiscard]] bool is_list() const { return kind == Kind::list; }
  /// Whether it is an atom that starts as a number does.
  [[nodiscard]] bool is_numeral() const;
  /// Whether it is an atom such as `:name`.
  [[nodiscard]] bool is_key() const { return kind == Kind::atom && text[0] == ':'; }
  /// Whether it is a list that starts with that atom.
  [[nodiscard]] bool is_form(std::string_view atom) const {
    return !items.empty() && items[0].is(atom);
  }
  /// Throws Malformed unless it is an atom, and not a number.
  [[nodiscard]] const std::string& name() const;

  /// These are for a list that is not empty.
  [[nodiscard]] const std::string& head() const { return items[0].text; }
  [[nodiscard]] std::span<const Datum> operands() const { return std::span(items).subspan(1); }
  /// Throws Malformed for another count, or with `or_more` for a smaller one.
  void require_operands(std::size_t count, bool or_more = false) const;
};

/// Text that is not FPCore.
struct Malformed {
  Malformed(const Datum& where, std::string why)
      : line(where.line), column(where.column), cause(std::move(why)) {}

  std::size_t line;
  std::size_t column;
  std::string cause;
};

/// A top-level datum. With a fault, it holds the items that ended before the fault.
struct Form {
  Datum datum;
  std::optional<Malformed> fault;
};

/// After a fault, such as text past the limits above, reading goes on at the next `(FPCore`. Of the
/// data between two cores only the first is kept. Throws Malformed if the text is of no use at all.
std::vector<Form> read_forms(std::string_view text);

} // namespace ulpgauge::fpcore
