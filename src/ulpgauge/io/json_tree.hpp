// A JSON document whose members keep their order. It keeps the JSON library out of other files,
// and it takes linear time where that library's ordered type takes quadratic: a chain's witness
// is an object with thousands of members.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace ulpgauge {

struct JsonTree {
  enum class Kind : std::uint8_t { null, boolean, number, string, array, object };

  static constexpr std::size_t max_depth = 32;
  static constexpr std::size_t max_values = 4'000'000;

  Kind kind = Kind::null;
  /// A string's characters, or a number or a boolean as JSON spells it.
  std::string text;
  /// Its name, if it is a member of an object.
  std::string key;
  std::vector<JsonTree> children;
};

/// Throws InputError for malformed text, with its line, and for text past the limits above.
JsonTree parse_json(std::string_view text, const std::string& file);

/// Indented, with no final newline. Bytes that are not UTF-8 become U+FFFD.
std::string print_json(const JsonTree& tree);

} // namespace ulpgauge
