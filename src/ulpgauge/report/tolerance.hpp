// Advice as a tolerance to paste into a test.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ulpgauge/report/paste/snippets.hpp"

namespace ulpgauge {

struct PasteTolerance {
  /// "2.01 ulps of abs(a) * abs(b) + tiny".
  std::string formula;
  /// How far it can be trusted, in a sentence or two.
  std::string reason;
  std::vector<paste::Snippet> snippets;
};

/// Empty if the advice has no constant. Without a `kernel`, the snippets leave the base to the
/// reader.
std::optional<PasteTolerance> tolerance_for(const Advice& advice, const Kernel* kernel);

/// A sentence, for advice that has no constant.
std::string reason_for_none(const Advice& advice);

/// The tolerance as plain text that ends with a newline, or a line that says why there is none.
std::string tolerance_text(const Advice& advice, const Kernel* kernel, bool with_assertion = false);

} // namespace ulpgauge
