// The formats of a kernel's columns. A column has the subject's, unless its group has its own.
#pragma once

#include <span>
#include <vector>

#include "ulpgauge/model/kernel.hpp"

namespace ulpgauge {

/// One for each column.
std::vector<Format> column_formats(std::span<const Group> groups, const Format& subject);

/// One for each output column: as its tape rounds it or, for an opaque subject, as its group says.
std::vector<Format> output_formats(const Kernel& kernel, const Format& subject);

/// A format that includes all of `formats`: one of them, if that will do. Binary64 if it is empty.
Format widest_format(std::span<const Format> formats);

/// A format that includes that of every column.
inline Format widest_format(std::span<const Group> groups, const Format& subject) {
  return groups.empty() ? subject : widest_format(column_formats(groups, subject));
}

/// Adds an input for each column, with the rounding that tapes read it by.
std::vector<Node> add_columns(TapeBuilder& builder, std::span<const Group> groups);

} // namespace ulpgauge
