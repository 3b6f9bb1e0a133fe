// What `bound` prints about one kernel.
#pragma once

#include <string>
#include <vector>

#include "ulpgauge/io/json_writer.hpp"
#include "ulpgauge/study/absolute_bound.hpp"

namespace ulpgauge::cli {

struct BoundResult {
  ClaimResult claim;
  /// At the witness, or at the only input if there is no witness; otherwise empty.
  std::vector<OutputValue> outputs;
  /// Whether the box is a single input.
  bool is_point = false;
  /// The columns that have no finite range.
  std::vector<std::string> open;
  /// If so, the claim has only the reason, in `proof_detail`.
  bool is_skipped = false;
};

std::string bound_text(const BoundResult& result);
json::Object bound_json(const std::string& name, const BoundResult& result);

} // namespace ulpgauge::cli
