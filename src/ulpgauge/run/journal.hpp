// The journal: what the stages of one experiment have tallied so far. It is the body of a
// checkpoint, and what ranks send one another.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "ulpgauge/measure/tally.hpp"

namespace ulpgauge {

struct StageRecord {
  std::uint64_t jobs = 0;
  std::uint64_t samples = 0;
  /// The jobs numbered below this are in the tally.
  std::uint64_t jobs_done = 0;
  Tally tally;

  friend bool operator==(const StageRecord&, const StageRecord&) = default;
};

using Journal = std::vector<StageRecord>;

/// Whole numbers in decimal, so that it reads the same on any machine.
std::string encode(const Journal& journal);

/// Throws InputError.
Journal decode_journal(std::string_view text);

} // namespace ulpgauge
