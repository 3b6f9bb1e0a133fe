#pragma once

#include <optional>
#include <vector>

#include "ulpgauge/reference/vector/plan.hpp"

namespace ulpgauge::lanes {

Plane append_constant(Plan& plan, double value);

/// Plans the rounded instructions of a tape: those of binary32 in floats, and all others in
/// doubles.
class RoundedPlanner {
public:
  RoundedPlanner(const Tape& tape, Plan& plan);

  /// Its operands must have been added.
  void add(Node node);
  Plane in_doubles(Node node) { return held_as(node, false); }
  /// Of a plane of doubles.
  Plane absolute_value(Plane plane) { return append({Op::abs, Rounding::subject}, false, {plane}); }

private:
  Plane held_as(Node node, bool floats);
  Plane append(const Instruction& instruction, bool floats, const std::array<Plane, 3>& operands);
  Plane constant(const Instruction& instruction);

  const Tape* tape_;
  Plan* plan_;
  /// For each node, its plane of doubles and its plane of floats.
  std::vector<std::array<std::optional<Plane>, 2>> planes_;
};

} // namespace ulpgauge::lanes
