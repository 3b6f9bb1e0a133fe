// Expressions as statements in other languages.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "ulpgauge/report/paste/code_templates.hpp"
#include "ulpgauge/tape/expression.hpp"

namespace ulpgauge::paste {

/// The names that an expression may use.
struct Vocabulary {
  /// What the reader's code has already. There `out` is called `exact`, and `out_q` `exact_q`.
  std::map<std::string, Shape, std::less<>> given;
  std::map<std::string, std::string, std::less<>> definitions;
  /// Constants, by their exponents.
  std::map<std::string, int, std::less<>> powers_of_two;
};

struct Translation {
  /// One for each name that is needed, after those that it uses.
  std::vector<Code> statements;
  /// The given names that they use.
  std::vector<std::pair<std::string, Shape>> takes;
  Shape shape;
  bool uses_arrays = false;
};

/// Defines `name`. Throws InputError if that needs a name or an operation that has no translation.
Translation translate(const std::string& name, Vocabulary vocabulary);

} // namespace ulpgauge::paste
