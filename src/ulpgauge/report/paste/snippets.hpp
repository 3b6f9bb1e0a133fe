// A tolerance as code for a test, with a comment on all that it assumes (docs/report.md).
//
// Guaranteed, under what the comment says: `tolerance` is at least the bound, plus the distance
// from the exact value to its rounding.
#pragma once

#include <string>
#include <vector>

#include "ulpgauge/study/advice.hpp"

namespace ulpgauge::paste {

struct Snippet {
  /// "C++", "NumPy" or "Rust".
  std::string language;
  /// The lines of the comment that all the languages share.
  std::string comment;
  /// Statements that define `tolerance`. They define `base` too, unless it has no translation.
  std::string code;
};

/// `constant` is that of the advice, in decimal. Without a `kernel`, the base is left to the
/// reader. Empty for a format whose eps or tiny no double holds.
std::vector<Snippet> snippets_for(const Advice& advice, const std::string& constant,
                                  const Signature* kernel);

} // namespace ulpgauge::paste
