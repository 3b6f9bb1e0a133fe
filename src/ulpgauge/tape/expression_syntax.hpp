// An expression's text as a list of steps for a stack machine.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace ulpgauge::expression {

constexpr std::size_t longest_text = 4096;
constexpr std::size_t deepest_nesting = 64;

struct Step {
  enum class Kind : std::uint8_t {
    number,
    name,
    /// Replaces the top `operands` values. An operator is a call too, and so is a list: "[]".
    call,
    /// `text` is the exponent.
    power,
    /// `text` is what stood between the brackets.
    index,
  };

  Kind kind = Kind::number;
  std::string text;
  std::size_t operands = 0;
  /// From 1.
  std::size_t character = 0;
};

/// Throws InputError.
std::vector<Step> parse(std::string_view text);

/// Whether the text is an expression that uses a name.
bool mentions(std::string_view text, std::string_view name);

/// Throws InputError that points to a character of the text.
[[noreturn]] void refuse(std::string_view text, std::size_t character, const std::string& cause);

} // namespace ulpgauge::expression
