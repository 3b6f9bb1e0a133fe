// A tape of exact operations as a function in other languages, which works in doubles.
#pragma once

#include <span>
#include <string>
#include <utility>
#include <vector>

#include "ulpgauge/model/signature.hpp"
#include "ulpgauge/report/paste/code_templates.hpp"

namespace ulpgauge::paste {

struct Function {
  /// A statement that may stand inside another function.
  Code definition;
  /// On the reader's variables.
  std::string call;
  /// Those variables: the groups that the tape reads.
  std::vector<std::pair<std::string, Shape>> takes;
  Shape shape;
};

/// The tape is a bound, so an output that has no value comes out infinite. Only its constants may
/// round, and `format` settles them. Throws InputError if the code would be too long to paste, or
/// if two inputs would get one name.
Function function_of(const std::string& name, const Tape& tape, std::span<const Group> inputs,
                     const Shape& shape, const Format& format);

} // namespace ulpgauge::paste
