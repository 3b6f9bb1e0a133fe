// One step of a map, from a box of states with a centre in it.
//
// Guaranteed: for every x in the box, `image` contains the step's outputs at x. And for each state
// whose `centre_image` is bounded, the next value is y + J (x - centre) for some y in that image
// and some J in its row of `jacobian`.
//
// That holds across a comparison that the box cannot decide too. Its outcome is then treated as one
// more parameter, anywhere in [0, 1], so the centre's image takes in both arms.
#pragma once

#include <span>
#include <vector>

#include "ulpgauge/number/scaled_ball.hpp"
#include "ulpgauge/reference/iteration/step_map.hpp"

namespace ulpgauge {

/// Works at the thread's precision, which must stay the same. The map must outlive it.
class StepSolver {
public:
  /// `inputs` has an entry for each of the step's. Only the parameters' are read.
  StepSolver(const StepMap& map, std::span<const Interval> inputs, const Format& format);

  /// `centre` and `box` have an entry for each state, and `row` one for each measurement.
  void run(std::span<const Interval> centre, std::span<const Interval> box,
           std::span<const Real> row);

  /// Of a node before the map's `first_slope`.
  [[nodiscard]] const Interval& image(Node node) const { return box_[node]; }
  [[nodiscard]] const Interval& centre_image(Node node) const {
    return map_->sources[node] == StepMap::Source::state ? centre_[node] : box_[node];
  }
  /// Row by row.
  [[nodiscard]] std::span<const ScaledBall> jacobian() const { return jacobian_; }
  /// Whether the box may lie on both sides of a jump of this node's operation.
  [[nodiscard]] bool is_undecided(Node node) const;

private:
  [[nodiscard]] bool has_interval(Node node) const {
    return node < map_->first_slope || map_->sources[node] == StepMap::Source::parameters;
  }
  [[nodiscard]] Interval over_box(Node node) const;
  [[nodiscard]] Interval at_centre(Node node) const;
  [[nodiscard]] ScaledBall slope_at(Node node) const;
  [[nodiscard]] ScaledBall slope_by_intervals(const Instruction& instruction) const;

  const StepMap* map_;
  Format format_;
  /// For each input that varies, its place among the states or the measurements.
  std::vector<std::size_t> places_;
  /// The nodes that each step computes: over the box in intervals, at the centre, and in balls.
  std::vector<Node> box_nodes_;
  std::vector<Node> centre_nodes_;
  std::vector<Node> slope_nodes_;
  /// Those of `box_nodes_` that the Jacobian reads.
  std::vector<Node> shared_nodes_;

  // By node.
  std::vector<bool> may_jump_;
  std::vector<Interval> box_;
  std::vector<Interval> centre_;
  std::vector<ScaledBall> balls_;

  std::vector<ScaledBall> jacobian_;
};

} // namespace ulpgauge
