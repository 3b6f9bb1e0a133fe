// Functions that are known by name and only compute: <math.h>, and LLVM's and x86's intrinsics.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ulpgauge/subjects/source/lift/program/values.hpp"

namespace ulpgauge::lifter {

/// A scalar, or a vector as its lanes.
struct Operand {
  std::vector<Term> lanes;
  bool is_float = false;
};

struct Call {
  std::string_view name;
  std::vector<Operand> operands;
  /// Of the result.
  unsigned lane_width = 0;
  std::size_t lane_count = 1;
  bool gives_float = false;
};

/// The rows of the table of operations that <math.h> has, by their names there, with their arities.
using Libm = std::map<std::string, std::pair<Op, std::size_t>, std::less<>>;

/// These give nothing for a function that they do not know.
std::optional<Term> call_math(Values& values, const Libm& libm, const Call& call);
std::optional<Term> call_x86(Values& values, const Call& call);

} // namespace ulpgauge::lifter
