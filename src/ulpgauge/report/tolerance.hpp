// Advice as a tolerance to paste into a test.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ulpgauge/study/advice.hpp"

namespace ulpgauge {

struct PasteTolerance {
  struct Snippet {
    /// "C++", "NumPy" or "Rust".
    std::string language;
    /// A comment on what it takes, and statements that define `tolerance`. They define `base` too,
    /// unless its expression has no translation.
    std::string code;
  };

  /// "2.01 ulps of abs(a) * abs(b) + tiny".
  std::string formula;
  /// How far it can be trusted, in a sentence or two.
  std::string reason;
  /// Empty for a format whose eps no double holds.
  std::vector<Snippet> snippets;
};

/// Empty if the advice has no constant. Without a `kernel`, the snippets leave the base to the
/// reader.
std::optional<PasteTolerance> tolerance_for(const Advice& advice, const Signature* kernel);

/// The same as plain text that ends with a newline, or a line that says why there is none.
std::string tolerance_text(const Advice& advice, const Signature* kernel);

inline auto tolerance_for(const ClaimResult& claim, const Signature* kernel) {
  return tolerance_for(advise(claim), kernel);
}

} // namespace ulpgauge
