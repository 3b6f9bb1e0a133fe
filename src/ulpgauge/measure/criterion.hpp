// A criterion: how a sample's error is counted, and the limit that it is held to.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "ulpgauge/model/kernel.hpp"

namespace ulpgauge {

struct CriterionText {
  std::string base = "1";
  /// Replaces abs(computed - out); its absolute value is taken. May have any shape.
  std::string error;
  /// The output groups or columns that count; all of them if empty.
  std::vector<std::string> outputs;
  /// abs + rel * max(|computed|, |exact|) is taken off the deviation, down to zero.
  double abs = 0;
  double rel = 0;
  /// Whether the unit is eps * base, or just the base.
  bool in_ulps = true;
  /// Whether a computed NaN or infinity is an infinite error, or only data for `error`.
  bool watches_outputs = true;
  std::optional<double> limit;
  /// Whether each exact rotation takes its form nearest to the computed one (nearest_form.hpp).
  bool as_rotations = false;
  /// Whether a sample on which a branch flips (flips.hpp) is excluded.
  bool stable_branches = false;
};

/// A sample's error is the largest, over the terms, of deviation / unit. No unit has a value where
/// the kernel's precondition fails, so every engine excludes such a sample.
struct Criterion {
  struct Term {
    std::string label;
    /// Output columns: if one is computed as NaN or infinity, the term is infinite.
    std::vector<std::size_t> watched;
  };

  CriterionText text;
  std::vector<Term> terms;
  /// Inputs: the kernel's and the computed outputs (rounded), then the exact outputs and an opaque
  /// reference's extras (exact). Outputs: every term's deviation, and then every term's unit.
  Tape tape;
  /// The output columns that count.
  std::vector<std::size_t> outputs;
  /// Goal::base, where there is no `error` or `as_rotations`, and the base needs only the inputs
  /// and `out`.
  std::optional<Tape> plain_base;
};

/// Throws InputError for a bad expression, a wrong shape or an unknown output.
Criterion compile_criterion(const Kernel& kernel, CriterionText text);

} // namespace ulpgauge
