#include "ulpgauge/support/text.hpp"

#include <algorithm>
#include <cctype>

#include <fmt/format.h>
#include <tao/pegtl.hpp>

#include "ulpgauge/support/spelling.hpp"

namespace ulpgauge {
namespace {

namespace peg = tao::pegtl;

constexpr std::size_t longest_quote = 80;
constexpr std::size_t most_listed_names = 8;

/// Any UTF-8 character but these: control characters, line and paragraph separators (U+2028,
/// U+2029), controls of text direction (U+202A to U+202E, U+2066 to U+2069), U+FFFE and U+FFFF.
using PrintableCharacter =
    peg::utf8::ranges<0x20, 0x7e, 0xa0, 0x2027, 0x202f, 0x2065, 0x206a, 0xfffd, 0x10000, 0x10ffff>;

} // namespace

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  return fmt::to_string(fmt::join(parts, separator));
}

std::string lower_case(std::string_view text) {
  std::string result(text);
  for (char& letter : result) {
    if (letter >= 'A' && letter <= 'Z') {
      letter = static_cast<char>(letter - 'A' + 'a');
    }
  }
  return result;
}

std::string printable(std::string_view text) {
  std::string result;
  peg::memory_input<peg::tracking_mode::lazy> input(text, "");
  while (!input.empty()) {
    const char* const start = input.current();
    if (peg::parse<peg::plus<PrintableCharacter>>(input)) {
      result.append(start, input.current());
    } else {
      result += fmt::format("\\x{:02x}", input.peek_uint8());
      input.bump();
    }
  }
  return result;
}

std::string quote(std::string_view text) {
  return fmt::format("'{}{}'", printable(text.substr(0, longest_quote)),
                     text.size() > longest_quote ? "..." : "");
}

std::string shell_word(std::string_view text) {
  const auto is_plain = [](char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 ||
           std::string_view("_-+=.,:/").find(letter) != std::string_view::npos;
  };
  if (!text.empty() && std::all_of(text.begin(), text.end(), is_plain)) {
    return std::string(text);
  }
  std::string word = "'";
  for (const char letter : text) {
    word += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
  }
  return word + "'";
}

std::string unknown_name(std::string_view kind, std::string_view name,
                         const std::vector<std::string>& valid) {
  std::string message = fmt::format("unknown {} {}", kind, quote(name));
  if (const auto meant = nearest_name(name, valid)) {
    return fmt::format("{}; did you mean {}?", message, quote(*meant));
  }
  for (std::size_t k = 0; k < valid.size() && valid.size() <= most_listed_names; ++k) {
    const char* const separator = k + 1 < valid.size() ? ", " : " or ";
    message += (k == 0 ? "; expected " : separator) + quote(valid[k]);
  }
  return message;
}

} // namespace ulpgauge
