#include "ulpgauge/subjects/source_lines.hpp"

#include <algorithm>
#include <map>
#include <memory>

#include "ulpgauge/io/files.hpp"
#include "ulpgauge/support/error.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge {
namespace {

constexpr std::size_t largest_file = 64U << 20U;
constexpr std::size_t longest_line = 160;

std::string text_of(const std::filesystem::path& folder, const std::string& file) try {
  const std::span<const EmbeddedFile> headers = kernel_headers();
  if (const auto own = std::ranges::find(headers, file, &EmbeddedFile::name);
      own != headers.end()) {
    return std::string(own->text);
  }
  std::error_code ignored;
  return is_regular_file(folder / file, ignored) ? read_file(folder / file, largest_file) : "";
} catch (const InputError&) {
  return "";
}

std::string line_of(std::string_view text, std::uint64_t number) {
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  text.remove_prefix(text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
  for (std::uint64_t line = 1; line < number && !text.empty(); ++line) {
    text.remove_prefix(std::min(text.find('\n'), text.size() - 1) + 1);
  }
  text = text.substr(0, text.find('\n'));
  text = text.substr(0, text.find_last_not_of(" \t\r") + 1);
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  // To cut at a space splits no character.
  std::string line(text.size() <= longest_line
                       ? text
                       : text.substr(0, std::min(text.rfind(' ', longest_line), longest_line)));
  std::ranges::replace(line, '\t', ' ');
  return printable(line) + (line.size() < text.size() ? " ..." : "");
}

} // namespace

std::function<void(Explanation::Entry&)> source_quoter(std::filesystem::path folder) {
  return
      [folder = std::move(folder),
       texts = std::make_shared<std::map<std::string, std::string>>()](Explanation::Entry& entry) {
        if (entry.line > 0) {
          const auto [file, is_new] = texts->try_emplace(entry.file);
          if (is_new) {
            file->second = text_of(folder, entry.file);
          }
          entry.source = line_of(file->second, entry.line);
        }
      };
}

} // namespace ulpgauge
