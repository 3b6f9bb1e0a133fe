// The reverse pass on points: how much a result moves with each node of a tape, and so how much
// each rounding can add to its error. Like PointMachine it is approximate, and gives the same bits
// on every machine.
#pragma once

#include <array>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "ulpgauge/tape/point_machine.hpp"

namespace ulpgauge {

/// The pass itself, in any arithmetic. `slopes` starts with the seeds, which are at `last` or
/// before it. `partials(node)` gives a node's three factors, and is called only once the node's own
/// slope is final, and not zero.
template <class Number, class Partials>
void pass_back(const Tape& tape, Node last, std::vector<Number>& slopes, Partials partials) {
  const Number zero(0);
  for (Node n = last; n > 0; --n) {
    const Instruction& instruction = tape.code[n];
    if (slopes[n] == zero || arity(instruction.op) == 0) {
      continue;
    }
    const std::array<Number, 3> factors = partials(n);
    for (std::size_t k = 0; k < 3; ++k) {
      if (factors[k] != zero) {
        Number& slope = slopes[instruction.operands[k]];
        slope = slope + slopes[n] * factors[k];
      }
    }
  }
}

/// For one thread. Call `run`, then `differentiate`, and then read.
class Slopes : public PointMachine {
public:
  Slopes(Tape tape, const Format& format);

  /// Finds the slopes of a sum of nodes, each times its factor.
  void differentiate(std::span<const std::pair<Node, double>> sum);
  void differentiate(Node result) { differentiate(std::array{std::pair{result, 1.0}}); }

  /// The derivative of the result in the node's value. It is 0 in an arm that is not taken, and may
  /// be infinite or NaN where a function has no derivative.
  [[nodiscard]] double slope(Node node) const { return slopes_[node]; }
  /// The same for each of the tape's inputs.
  [[nodiscard]] std::vector<double> gradient() const;
  /// The node's derivatives in its own operands, by the table of operations.
  [[nodiscard]] std::array<double, 3> partials(Node node);

  /// The sum of |slope| times `largest_rounding`, over the nodes from `first` on: to first order,
  /// the most that the result errs by at inputs that differ from these only in their low bits.
  double first_order_error(Node first = 0);

  // These two are as of the last `first_order_error`.

  /// Half an ulp; less for a literal or for a sum with a smaller term; and 0 for an operation that
  /// is exact at any such inputs, as doubling or a difference of near numbers is.
  [[nodiscard]] double largest_rounding(Node node) const { return largest_roundings_[node]; }
  /// A power of two that divides the result before it is rounded, at any such inputs; or 0.
  [[nodiscard]] double unrounded_quantum(Node node) const;

private:
  [[nodiscard]] double by_table(Node node, std::size_t operand);

  std::vector<double> slopes_;
  /// No later node has a slope.
  Node last_ = 0;
  std::vector<double> largest_roundings_;
  /// A power of two that divides each value; infinite for zero.
  std::vector<double> quanta_;
  /// By operation and operand.
  std::map<std::pair<Op, std::size_t>, PointMachine> derivatives_;
};

} // namespace ulpgauge
