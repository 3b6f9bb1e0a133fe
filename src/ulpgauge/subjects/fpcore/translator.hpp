// From FPCore expressions to a tape.
#pragma once

#include <map>
#include <span>

#include "ulpgauge/subjects/fpcore/properties.hpp"
#include "ulpgauge/tape/builder.hpp"

namespace ulpgauge::fpcore {

/// Its functions throw Malformed or Unsupported.
class Translator {
public:
  /// `literal_bytes` counts the digits of exact literals, across all the cores of a file.
  Translator(std::span<const Datum> arguments, const Format& format, std::size_t& literal_bytes);

  /// Outside any annotation, the operations take `rounding`.
  Tape number(const Datum& expression, Rounding rounding);
  /// In real arithmetic, outside any annotation.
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
  Node extreme(Op op, Node a, Node b);
  Node rounded(Op op, Rounding rounding, std::span<const Node> operands);
  Node unrounded(Op op, std::vector<Node> operands);

  Format format_;
  std::size_t* literal_bytes_;
  TapeBuilder builder_;
  /// Each name's bindings, the innermost last.
  std::map<std::string, std::vector<Value>> scope_;
  /// Whether :pre or :spec is being translated, where the precision may be `real`.
  bool is_real_ = false;
};

} // namespace ulpgauge::fpcore
