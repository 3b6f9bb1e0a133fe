// A core's arguments, properties and body, and the columns that stand for its values.
#pragma once

#include "ulpgauge/model/signature.hpp"
#include "ulpgauge/subjects/fpcore/properties.hpp"

namespace ulpgauge::fpcore {

/// Of a core's arguments together, and of its result.
constexpr std::size_t max_columns = 256;
constexpr std::size_t max_dimensions = 8;

/// The length of each dimension of an array; empty for a number.
using Sizes = std::vector<std::size_t>;

struct Argument {
  const Datum* name = nullptr;
  std::optional<Precision> precision;
  /// Each is a whole number, or a name for one.
  std::span<const Datum> dimensions;
};

/// The form must outlive it. Its functions throw Malformed or Unsupported.
struct Definition : Annotated {
  explicit Definition(const Datum& form);

  /// Of an argument of the core that is measured, where :pre must fix any size that is a name.
  [[nodiscard]] Sizes sizes_of(const Argument& argument) const;
  /// A group for each argument.
  [[nodiscard]] std::vector<Group> inputs() const;

  std::vector<Argument> arguments;
  Precision own_precision;
};

/// Null if the form is no core, or has none.
const Datum* identifier_of(const Datum& form);

/// The columns are `prefix` and then the indices, from 0, the last varying fastest.
Group array_group(const std::string& name, const std::string& prefix, const Sizes& sizes);

} // namespace ulpgauge::fpcore
