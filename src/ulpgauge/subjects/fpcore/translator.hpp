// From FPCore expressions to a tape.
#pragma once

#include <map>
#include <optional>
#include <span>

#include "ulpgauge/subjects/fpcore/datum.hpp"
#include "ulpgauge/tape/builder.hpp"

namespace ulpgauge::fpcore {

/// Valid FPCore that no tape can express.
struct Unsupported {
  std::string feature;
};

/// The `:key value` pairs at the front of a list's items, and the expression that follows them.
struct Annotated {
  Annotated(const Datum& list, std::size_t first);

  /// Of :precision. Throws Unsupported, also for a :round other than to nearest, ties to even.
  [[nodiscard]] std::optional<Format> format() const;
  [[nodiscard]] const Datum* find(std::string_view key) const;

  std::span<const Datum> properties;
  const Datum* body = nullptr;
};

/// Its functions throw Malformed or Unsupported.
class Translator {
public:
  /// `literal_bytes` counts the digits of exact literals, across all the cores of a file.
  Translator(std::span<const Datum> arguments, const Format& format, std::size_t& literal_bytes);

  Tape body(const Datum& expression);
  /// In real arithmetic.
  Tape precondition(const Datum& expression);

private:
  struct Value {
    Node node = 0;
    bool is_condition = false;
  };

  Value translate(const Datum& datum, Rounding rounding);
  Node expect(bool is_condition, const Datum& datum, Rounding rounding);
  Value atom(const Datum& datum, Rounding rounding);
  Node literal(const Datum& datum, Rounding rounding);
  Value let(const Datum& form, Rounding rounding);
  Value branch(const Datum& form, Rounding rounding);
  Value annotation(const Datum& form, Rounding rounding);
  Node arithmetic(const Datum& form, Rounding rounding);
  Node comparison(const Datum& form, Rounding rounding);
  Node logic(const Datum& form, Rounding rounding);
  Node negation(Node condition);
  Node unrounded(Op op, Node a, Node b, std::optional<Node> c = std::nullopt);

  Format format_;
  std::size_t* literal_bytes_;
  TapeBuilder builder_;
  /// Each name's bindings, the innermost last.
  std::map<std::string, std::vector<Value>> scope_;
  /// Whether :pre is being translated, where nothing rounds.
  bool is_real_ = false;
};

} // namespace ulpgauge::fpcore
