// The writer of all JSON. nlohmann-json escapes the strings. Its own printer will not do for the
// rest: it cannot round a bound outward, and it spells and lays out stored results differently.
#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "ulpgauge/study/results.hpp"

namespace ulpgauge::json {

/// One value, already printed.
struct Text {
  std::string text = "null";
  /// Up to four short values share a line, as in a histogram's bin.
  bool is_short = true;
};

/// Bytes that are not UTF-8 become U+FFFD.
Text text_of(std::string_view string);
/// The shortest decimal that reads back exactly, or the string "inf", "-inf" or "nan".
Text text_of(double number);
/// With 17 digits, so that the decimal itself is still a lower or an upper bound.
Text lower_bound(double number);
Text upper_bound(double number);
/// An array or an object, for `brackets` "[]" or "{}".
Text enclosed(const std::vector<Text>& items, std::string_view brackets);

enum class Presence : std::uint8_t {
  /// Always written; keeps its default if a file lacks it.
  usual,
  required,
  /// Left out where it would be null.
  omitted_if_null,
  /// Left out where it is null, empty, 0 or false, so that results without it read as they did.
  rare,
};

/// Collects an object's members in order: Object()("lo", 1.0)("hi", 2.0). A record is written by
/// passing one of these to its `describe` (results_schema.hpp).
class Object {
public:
  template <class T>
  Object& operator()(std::string_view key, const T& value, Presence presence = Presence::usual);
  void text_or_null(std::string_view key, const std::string& text);
  /// Only a reader checks what `describe` requires.
  static void require(bool /*holds*/, const char* /*cause*/) {}

  [[nodiscard]] Text text() const { return enclosed(members_, "{}"); }

private:
  std::vector<Text> members_;
};

/// Also takes a Text, an Object, Fields, an enum that has `name_of`, a record that has `describe`,
/// and an optional or a vector of any of them.
template <class T> Text print(const T& value) {
  if constexpr (std::same_as<T, Text>) {
    return value;
  } else if constexpr (std::same_as<T, Object>) {
    return value.text();
  } else if constexpr (std::same_as<T, bool>) {
    return {value ? "true" : "false"};
  } else if constexpr (std::integral<T>) {
    return {std::to_string(value)};
  } else if constexpr (requires { text_of(value); }) {
    return text_of(value);
  } else if constexpr (std::is_enum_v<T>) {
    return text_of(name_of(value));
  } else if constexpr (requires { value.has_value(); }) {
    return value ? print(*value) : Text();
  } else if constexpr (std::same_as<T, Fields>) {
    Object object;
    for (const auto& [key, text] : value) {
      object(key, text);
    }
    return object.text();
  } else if constexpr (requires { value.begin(); }) {
    std::vector<Text> items;
    for (const auto& item : value) {
      items.push_back(print(item));
    }
    return enclosed(items, "[]");
  } else {
    Object object;
    describe(value, object);
    return object.text();
  }
}

template <class T>
Object& Object::operator()(std::string_view key, const T& value, Presence presence) {
  const Text member = print(value);
  const std::string& text = member.text;
  const bool is_empty =
      text == "\"\"" || text == "[]" || text == "{}" || text == "0" || text == "false";
  const bool may_omit = presence == Presence::omitted_if_null || presence == Presence::rare;
  if (!(may_omit && text == "null") && !(presence == Presence::rare && is_empty)) {
    members_.push_back({text_of(key).text + ": " + member.text, member.is_short});
  }
  return *this;
}

/// `lo` and `hi`, rounded outward.
Object outward(const DoubleInterval& enclosure);

} // namespace ulpgauge::json
