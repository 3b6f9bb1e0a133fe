// What a template is filled from. Each value says what kind of text it is and is escaped as that
// kind, so no template can forget to.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace ulpgauge::report {

class View {
public:
  enum class Kind : std::uint8_t { text, code, block, markup, list };
  struct Entry {
    std::string key;
    Kind kind = Kind::text;
    std::string text;
    std::vector<View> items;
  };

  /// Plain text. A Mustache section on it is skipped if it is empty.
  View& text(std::string key, std::string value);
  /// An expression, within a line.
  View& code(std::string key, std::string value);
  /// Lines of code.
  View& block(std::string key, std::string value);
  /// Not escaped, so never a user's text.
  View& markup(std::string key, std::string value);
  /// Also sets the flag any_KEY.
  View& list(const std::string& key, std::vector<View> items);
  View& flag(std::string key, bool value) { return markup(std::move(key), value ? "true" : ""); }

  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }

private:
  View& add(Entry entry);

  std::vector<Entry> entries_;
};

/// How values are escaped. `html` also serves for XML and SVG.
enum class Dialect : std::uint8_t { html, markdown };

/// Fills a Mustache template.
std::string render(std::string_view source, const View& view, Dialect dialect);

} // namespace ulpgauge::report
