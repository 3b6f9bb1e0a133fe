#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "ulpgauge/model/kernel.hpp"
#include "ulpgauge/sample/coordinate.hpp"

namespace ulpgauge {

/// Asks for a K such that, for all inputs of `format` in `box` and each output listed, the
/// computed value is finite and |computed - exact| <= K * eps * base.
struct Goal {
  const Kernel* kernel = nullptr;
  Format format;
  /// Indices into the kernel's output columns.
  std::vector<std::size_t> outputs;
  /// From the kernel's inputs to the base of each output listed. Where the base names `out`, the
  /// meaning is part of this tape. Empty for a kernel with a loop.
  Tape base;
  /// As the user wrote it.
  std::string base_text;
  /// One range for each input; an end may be infinite.
  std::vector<DoubleInterval> box;
};

struct Proof {
  /// Rounded up.
  double ulps = 0;
  /// "coq" or "analyser".
  std::string by;
  /// The theorem's name, or how the analyser got there.
  std::string detail;
};

/// Through a checked theorem of the manifest whose domain contains the goal's.
std::optional<Proof> prove_by_theorem(const Goal& goal);

/// Within a fixed budget of operations, worth about a second.
std::optional<Proof> prove_by_analyser(const Goal& goal);

} // namespace ulpgauge
