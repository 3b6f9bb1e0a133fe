// A claim's evidence as a tolerance to paste into a test.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ulpgauge/model/signature.hpp"
#include "ulpgauge/study/results.hpp"

namespace ulpgauge {

struct PasteTolerance {
  struct Snippet {
    /// "C++", "NumPy" or "Rust".
    std::string language;
    /// A comment on what it takes, and statements that define `tolerance`. They define `base` too,
    /// unless its expression has no translation.
    std::string code;
  };

  /// The proved bound, or else the limit if it held, or else the worst error seen: "2.01".
  std::string constant;
  /// "2.01 ulps of abs(a) * abs(b) + tiny".
  std::string formula;
  /// How far it can be trusted, in a sentence or two.
  std::string reason;
  /// Empty for a format whose eps no double holds.
  std::vector<Snippet> snippets;
};

/// Empty if the claim has neither a proved bound nor a finite worst error. Without a `kernel`, the
/// snippets leave the base to the reader.
std::optional<PasteTolerance> tolerance_for(const ClaimResult& claim, const Signature* kernel);

/// The same as plain text that ends with a newline, or a line that says why there is none.
std::string tolerance_text(const ClaimResult& claim, const Signature* kernel);

} // namespace ulpgauge
