#pragma once

#include <optional>
#include <span>
#include <vector>

#include "ulpgauge/measure/problem.hpp"
#include "ulpgauge/reference/vector/lane_machine.hpp"
#include "ulpgauge/tape/rounded_machine.hpp"

namespace ulpgauge {

/// Runs a domain's recipe, for one thread. The problem must outlive it.
class Sampler {
public:
  explicit Sampler(const Problem& problem);

  /// The kernel's inputs at `points`, a binary64 block with a column for each coordinate. The
  /// result may be `points` itself, and lasts until the next call.
  const Block& inputs(const Block& points);

  /// The kernel's inputs at one point.
  std::vector<Real> inputs(std::span<const double> point);

private:
  void plan_lanes(const Problem& problem);
  const Block& with_cells(const Block& points);
  bool run_in_lanes(const Block& points);
  void run_one_by_one(const Block& points);

  const Domain* domain_;
  Format format_;
  bool is_identity_;
  std::vector<bool> is_count_;
  RoundedMachine machine_;
  std::optional<lanes::LaneMachine> lanes_;
  std::vector<Node> lane_outputs_;
  /// The coordinates and a row's cells, where there is a table.
  Block arguments_;
  Block inputs_;
};

} // namespace ulpgauge
