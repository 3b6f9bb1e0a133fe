// The places on a guide's tape where a small error can become a large one, and the conditions on
// the way to them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ulpgauge/measure/search/guide.hpp"
#include "ulpgauge/measure/search/split_mix.hpp"

namespace ulpgauge::searching {

/// Where an expression in the operands of a node is zero.
struct Site {
  Node node = 0;
  std::string gap;
  /// Otherwise it is an edge of the operation's domain, such as a divisor of zero.
  bool is_jump = true;
};

/// All that the guide's results depend on, by the table of operations.
std::vector<Site> sites_of(const Guide& guide);

/// Reads the path that a guide took on its latest run. The guide must outlive it.
class Paths {
public:
  explicit Paths(const Guide& guide);

  /// The precondition, if that fails; or else a condition that keeps `node` from the results.
  [[nodiscard]] std::optional<Node> blocking_condition(Node node) const;
  /// A comparison of numbers that is likely to turn `condition` if it turns.
  [[nodiscard]] std::optional<Node> deciding_comparison(Node condition, SplitMix64& random) const;

private:
  const Guide* guide_;
  std::vector<bool> is_condition_;
};

} // namespace ulpgauge::searching
