// Brings a program's exact values into the range of doubles, sample by sample.
#pragma once

#include <span>
#include <vector>

#include "ulpgauge/measure/program.hpp"

namespace ulpgauge {

/// Rounded nodes that are expected to be of about one size.
using SizeGroup = std::vector<Node>;

/// The kernel's groups of inputs and of computed outputs.
std::vector<SizeGroup> groups_of(const Program& program, const Kernel& kernel);

/// A program with the same inputs, the same rounded values and the same quotients. Each exact value
/// is held as a significand, with its power of two apart. A rounded node takes that power from the
/// largest of its group, or from itself if it has none. Only `tape`, `computed` and `tests` are
/// set.
///
/// Guaranteed: where a test's required nodes, deviations and units have values, so do the
/// original's, and each term's quotient is the same. Best effort: that significands are near 1.
Program scaled_program(const Program& program, const Format& format,
                       std::span<const SizeGroup> groups = {});

} // namespace ulpgauge
