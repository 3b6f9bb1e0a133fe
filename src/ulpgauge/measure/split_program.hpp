// Gives a program's exact values a third word, for formats that two cannot judge.
#pragma once

#include <vector>

#include "ulpgauge/measure/program.hpp"

namespace ulpgauge {

/// The exact part of a program, with the rounded values that it reads for its inputs.
struct SplitProgram {
  /// The rounded nodes of the original that are read or watched.
  std::vector<Node> given;
  /// Of n given values, the kth is the sum of input k, a double, and input n + k, which is exact.
  /// Only `tape` and `tests` are set, and nothing is watched.
  Program program;
  /// Whether some deviation rests on a function or a constant that has only two words.
  bool is_coarse = false;
};

/// Each value becomes a leading double and an exact rest, which a ball holds to two more words.
///
/// Guaranteed: where a test's required nodes, deviations and units have values, the original's have
/// the same. Best effort: that the rests are small.
SplitProgram split_program(const Program& program);

} // namespace ulpgauge
