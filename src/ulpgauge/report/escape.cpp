#include "ulpgauge/report/escape.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "ulpgauge/report/wording.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge::report {
namespace {

bool is_among(char letter, std::string_view letters) {
  return letters.find(letter) != std::string_view::npos;
}

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

bool is_alphanumeric(char letter) {
  return is_digit(letter) || (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z');
}

/// Whether the letter at `k` could start markup, a list or an automatic link.
bool is_markup(std::string_view line, std::size_t k) {
  const char letter = line[k];
  const std::string_view before = line.substr(0, k);
  const std::string_view after = line.substr(k + 1);
  switch (letter) {
  case '_':
    return before.empty() || after.empty() || !is_alphanumeric(before.back()) ||
           !is_alphanumeric(after.front());
  case ':': return after.starts_with("//");
  case '.':
  case ')':
    return before.ends_with("www") || ((after.empty() || after.front() == ' ') && k > 0 && k < 10 &&
                                       std::all_of(before.begin(), before.end(), is_digit));
  default: return is_among(letter, "\\`*[]<>|&~$#@") || (k == 0 && is_among(letter, "-+="));
  }
}

/// More backticks than any run of them in `text`.
std::string fence_for(std::string_view text, std::size_t at_least) {
  std::size_t run = 0;
  for (const char letter : text) {
    run = letter == '`' ? run + 1 : 0;
    at_least = std::max(at_least, run + 1);
  }
  std::string fence(at_least, '`');
  return fence;
}

} // namespace

std::string xml_text(std::string_view text) {
  std::string result;
  for (const char letter : many_lines(text)) {
    switch (letter) {
    case '&': result += "&amp;"; break;
    case '<': result += "&lt;"; break;
    case '>': result += "&gt;"; break;
    case '"': result += "&quot;"; break;
    default: result += letter;
    }
  }
  return result;
}

std::string markdown_text(std::string_view text) {
  const std::string line = one_line(text);
  std::string result;
  for (std::size_t k = 0; k < line.size(); ++k) {
    result += is_markup(line, k) ? "\\" : "";
    result += line[k];
  }
  return result;
}

std::string markdown_code(std::string_view text) {
  const std::string fence = fence_for(text, 1);
  return fmt::format("{0}{1}{2}{1}{0}", fence, fence.size() > 1 || text.empty() ? " " : "",
                     one_line(text));
}

std::string markdown_block(std::string_view text) {
  return fmt::format("{0}\n{1}\n{0}", fence_for(text, 3), many_lines(text));
}

std::string csv_text(std::string_view text) {
  const std::string line = one_line(text);
  std::string cell = !line.empty() && is_among(line.front(), "=+-@") ? "\"'" : "\"";
  for (const char letter : line) {
    cell.append(letter == '"' ? 2 : 1, letter);
  }
  return cell + '"';
}

std::string slug(std::string_view text) {
  std::string result;
  for (const char letter : lower_case(text)) {
    if (is_alphanumeric(letter)) {
      result += letter;
    } else if (!result.empty() && result.back() != '-') {
      result += '-';
    }
  }
  result.resize(result.find_last_not_of('-', 47) + 1);
  return result.empty() ? "untitled" : result;
}

} // namespace ulpgauge::report
