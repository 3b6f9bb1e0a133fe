// Shrinks a box toward the inputs that meet some conditions, by propagating intervals up a tape and
// down again (HC4). A thin set, such as a sphere, meets most boxes that are not tiny, so
// merely dropping the others would gain little.
#pragma once

#include "ulpgauge/prove/analyser/error_graph.hpp"

namespace ulpgauge::analyser {

class Contractor {
public:
  /// Each output of the tape is a condition in real arithmetic. Only comparisons of polynomials
  /// have any effect. The context must outlive the contractor, which counts its work there.
  Contractor(const Tape& conjuncts, Context& context);

  [[nodiscard]] bool has_conditions() const { return !tape_.outputs.empty(); }
  /// Keeps every point of the box that meets all the conditions. It gives false only if there is
  /// none, and the box then still has a range for each input.
  bool contract(Box& box);

private:
  [[nodiscard]] DoubleInterval forward(const Instruction& instruction, const Box& box) const;
  void compare(const Instruction& comparison);
  void backward(const Instruction& instruction, DoubleInterval value);
  void confine(Node node, DoubleInterval range);

  Context* context_;
  Tape tape_;
  std::vector<DoubleInterval> literals_;
  /// Each node's values at the points that matter. An interval that is not finite says nothing.
  std::vector<DoubleInterval> values_;
  /// Whether the pass down the tape has narrowed a node.
  std::vector<char> has_shrunk_;
  bool is_empty_ = false;
};

} // namespace ulpgauge::analyser
