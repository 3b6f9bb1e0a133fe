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
  void add(Node node, bool has_one_reader);
  Plane in_doubles(Node node) { return held_as(node, false); }
  /// A unary operation on a plane of doubles.
  Plane apply(Op op, Plane plane) { return append({op, Rounding::subject}, false, {plane}); }

private:
  using Operands = std::array<Plane, longest_dot>;

  Plane held_as(Node node, bool floats);
  Plane append(const Instruction& instruction, bool floats, const Operands& operands);
  Plane append_operation(const Instruction& instruction);
  [[nodiscard]] std::vector<Node> products_in(const Instruction& sum) const;
  Plane constant(const Instruction& instruction);
  [[nodiscard]] bool in_floats(const Instruction& instruction) const;
  [[nodiscard]] bool is_put_off(Node node) const { return !planes_[node][0] && !planes_[node][1]; }

  const Tape* tape_;
  Plan* plan_;
  /// For each node, its plane of doubles and its plane of floats. A product with one reader, or the
  /// start of a dot product, has neither until that reader comes, which may do the work itself.
  std::vector<std::array<std::optional<Plane>, 2>> planes_;
  /// For each node, whether a sum of its own rounding reads it.
  std::vector<bool> is_summand_;
};

} // namespace ulpgauge::lanes
