// A claim's evidence as a tolerance to paste into a test.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ulpgauge/study/results.hpp"

namespace ulpgauge {

struct PasteTolerance {
  struct Snippet {
    /// "C++", "NumPy" or "Rust".
    std::string language;
    /// Defines `tolerance` from `base`, and from `computed` and `exact` if there is a rel term.
    std::string code;
  };

  /// Whether the constant is a proved bound. If not, it is only the worst error seen.
  bool proved = false;
  /// Rounded up: "2.01".
  std::string constant;
  /// "2.01 ulps of abs(a) * abs(b) + tiny".
  std::string formula;
  /// How far it can be trusted, in a sentence or two.
  std::string reason;
  /// Empty for a format whose eps no double holds.
  std::vector<Snippet> snippets;
};

/// Empty if the claim has neither a proved bound nor a finite worst error.
std::optional<PasteTolerance> tolerance_for(const ClaimResult& claim);

/// The same as plain text that ends with a newline, or a line that says why there is none.
std::string tolerance_text(const ClaimResult& claim);

} // namespace ulpgauge
