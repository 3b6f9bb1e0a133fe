// The s-expressions that FPCore is written in.
#pragma once

#include <cstddef>
#include <cstdint>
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
};

/// Text that is not FPCore. `read_cores` turns it into an InputError that names the file.
struct Malformed {
  Malformed(const Datum& where, std::string why)
      : line(where.line), column(where.column), cause(std::move(why)) {}

  std::size_t line;
  std::size_t column;
  std::string cause;
};

/// The top-level data. Throws Malformed, also for text past the limits above.
std::vector<Datum> read_data(std::string_view text);

} // namespace ulpgauge::fpcore
