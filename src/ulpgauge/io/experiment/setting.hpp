// An experiment file's values, each with its place, apart from the TOML parser.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ulpgauge/support/error.hpp"

namespace ulpgauge {

/// A handle on one value; copies share it. Accessors throw InputError, with the place and the key,
/// where the value is of another kind. A table remembers the keys that were asked of it, found or
/// not, so that `refuse_unknown_keys` needs no list of its own.
class Setting {
public:
  enum class Kind : std::uint8_t { table, list, text, number, boolean };

  /// `file` names the text in messages. Throws InputError.
  static Setting parse(std::string_view toml, const std::string& file);

  [[nodiscard]] Kind kind() const;
  [[nodiscard]] const std::string& key() const;
  /// "FILE:LINE".
  [[nodiscard]] const std::string& place() const;
  /// Throws InputError at this value's place.
  [[noreturn]] void refuse(const std::string& cause) const;

  [[nodiscard]] std::string text() const;
  /// Finite. Text that holds a decimal or hex number is accepted too.
  [[nodiscard]] double number() const;
  /// A number as an exact literal: 0.1 gives "0.1", so that any format can round it just once.
  [[nodiscard]] std::string literal() const;
  /// A whole number that is not negative.
  [[nodiscard]] std::uint64_t count() const;
  [[nodiscard]] bool boolean() const;
  /// Which of `names` the text is. `noun` is for the message if it is none of them.
  [[nodiscard]] std::size_t choice(std::string_view noun,
                                   const std::vector<std::string>& names) const;
  /// What `parser` makes of the text. An InputError that it throws gets this value's place.
  template <class Parser> [[nodiscard]] auto parsed(Parser parser) const {
    const std::string value = text();
    return at_place(place(), [&] { return parser(value); });
  }
  [[nodiscard]] std::vector<Setting> items() const;

  [[nodiscard]] std::optional<Setting> find(std::string_view key) const;
  /// Throws InputError if the key is missing, pointing to a misspelling of it if there is one.
  [[nodiscard]] Setting at(std::string_view key) const;
  [[nodiscard]] bool flag(std::string_view key, bool fallback = false) const;
  /// The text under `key`, or `fallback` if that is missing or empty.
  [[nodiscard]] std::string text_or(std::string_view key, const std::string& fallback = {}) const;
  /// The items of the list under `key`, or the one value there, or none.
  [[nodiscard]] std::vector<Setting> all_under(std::string_view key) const;
  /// Each `KEY = VALUE` of a table that `parse` read from `toml`, as it is spelt there.
  [[nodiscard]] std::vector<std::string> entries_as_written(std::string_view toml) const;
  /// All of a table's values, in the file's order. They then count as asked for.
  [[nodiscard]] std::vector<Setting> entries() const;

  /// Throws InputError, with the nearest valid name, for the first key in this value or below it
  /// that nobody asked for.
  void refuse_unknown_keys() const;

  /// A deep copy in which nothing has been asked for yet.
  [[nodiscard]] Setting clone() const;
  /// Puts `value` in this table under `key`, in place of any other.
  void set(const std::string& key, const Setting& value) const;
  /// A number, or an empty table, that stands at this value's place.
  [[nodiscard]] Setting sibling(double number) const;
  [[nodiscard]] Setting sibling_table() const;

  struct Value;
  explicit Setting(std::shared_ptr<Value> value) : value_(std::move(value)) {}

private:
  std::shared_ptr<Value> value_;
};

} // namespace ulpgauge
