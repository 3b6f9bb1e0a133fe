#pragma once

#include <optional>
#include <vector>

#include "ulpgauge/reference/vector/plan.hpp"

namespace ulpgauge::lanes {

/// A plane that holds `value`, and is not `zeros`. Equal constants share one.
Plane append_constant(Plan& plan, double value);
/// What a plane holds, if it is a constant.
std::optional<double> constant_in(const Plan& plan, Plane plane);

/// Plans the rounded instructions of a tape: those of binary32 in floats, and all others in
/// doubles.
class RoundedPlanner {
public:
  RoundedPlanner(const Tape& tape, Plan& plan);

  /// Its operands must have been added.
  void add(Node node, bool has_one_reader);
  Plane in_doubles(Node node) { return held_as(node, false); }
  /// An operation on planes of doubles.
  Plane apply(Op op, Plane a, Plane b = zeros) {
    return append({op, Rounding::subject}, false, {a, b});
  }

private:
  using Operands = std::array<Plane, longest_dot>;
  struct Summand {
    Node node = 0;
    bool subtracted = false;
  };

  Plane held_as(Node node, bool floats);
  Plane append(const Instruction& instruction, bool floats, const Operands& operands);
  Plane append(RoundedStep step);
  Plane append_operation(const Instruction& instruction);
  Plane append_sum(const Instruction& sum);
  [[nodiscard]] std::vector<Summand> summands_of(const Instruction& sum) const;
  Plane constant(const Instruction& instruction);
  [[nodiscard]] bool runs_in_lanes(const Instruction& instruction) const;
  [[nodiscard]] bool in_floats(const Instruction& instruction) const;
  [[nodiscard]] bool is_deferred(Node node) const { return !planes_[node][0] && !planes_[node][1]; }

  const Tape* tape_;
  Plan* plan_;
  /// For each node, its plane of doubles and its plane of floats. A product or a short sum with one
  /// reader has neither until that reader comes, which may do the work itself.
  std::vector<std::array<std::optional<Plane>, 2>> planes_;
  /// For each node, whether a sum of its own rounding adds something to it.
  std::vector<bool> is_continued_;
};

} // namespace ulpgauge::lanes
