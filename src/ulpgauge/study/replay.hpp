// The shell command that shows a witness's error again.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "ulpgauge/study/results.hpp"

namespace ulpgauge {

/// Nothing in it is quoted.
struct Replay {
  /// `check` and `bound` are given the witness's inputs, and `run` finds them again.
  enum class Verb : std::uint8_t { none, check, bound, run };

  Verb verb = Verb::none;
  /// The verb's kernel or file.
  std::string operand;
  /// Further words, beyond those that the claim and the inputs give.
  std::vector<std::string> options;
  /// Those that say more of the kernel, such as --meaning. They follow the operand.
  std::vector<std::string> kernel_options;
};

/// Empty for Verb::none.
std::string replay_command(const Replay& replay, const ClaimResult& claim, const Fields& inputs);

/// Each word after a space, and quoted for a POSIX shell if it needs to be.
std::string shell_words(const std::vector<std::string>& words);

} // namespace ulpgauge
