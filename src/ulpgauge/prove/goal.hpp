#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "ulpgauge/model/kernel.hpp"
#include "ulpgauge/model/proof_options.hpp"
#include "ulpgauge/sample/coordinate.hpp"

namespace ulpgauge {

/// Asks for a K such that, for all inputs of `format` in `box` that meet the kernel's precondition
/// and the invariant, and for each output listed, the computed value is finite and |computed -
/// exact| <= K * eps * base.
struct Goal {
  const Kernel* kernel = nullptr;
  Format format;
  /// Indices into the kernel's output columns.
  std::vector<std::size_t> outputs;
  /// From the kernel's inputs to the base of each output listed. Where the base names `out`, the
  /// meaning is part of this tape. For an iteration, the exact outputs follow as further inputs.
  /// Empty for any other kernel that is not on tapes.
  Tape base;
  /// As the user wrote it.
  std::string base_text;
  /// One range for each input; an infinite end stands for the format's last finite number.
  std::vector<DoubleInterval> box;
  ProofOptions options;
  /// Whether to leave out each input at which rounding flips a comparison or a jump that the run
  /// passes through.
  bool stable_branches = false;
  /// As in Domain. A prover may ignore it, and so prove more.
  std::optional<Tape> invariant;

  /// For a kernel that is on tapes: whether `base` and `box` have the sizes given above.
  [[nodiscard]] bool is_well_formed() const {
    return base.outputs.size() == outputs.size() && base.input_count == box.size() &&
           kernel->subject.tape().input_count == box.size();
  }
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

/// Why the theorem on chains does not cover the goal, as a clause. Empty if it does.
std::string chain_obstacle(const AffineChain& chain, const Goal& goal);

} // namespace ulpgauge
