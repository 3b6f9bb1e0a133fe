#pragma once

#include <cstdint>

namespace ulpgauge {

/// What a proof allows for besides the subject as it is measured, and how hard it tries.
struct ProofOptions {
  /// Each elementary function may err by this many classic ulps. 0.5 is correct rounding.
  double libm_ulps = 0.5;
  /// Whether any product may be fused into a sum that reads it.
  bool may_fuse = false;
  /// Multiplies the analyser's budget.
  std::uint64_t effort = 1;

  friend bool operator==(const ProofOptions&, const ProofOptions&) = default;
};

} // namespace ulpgauge
