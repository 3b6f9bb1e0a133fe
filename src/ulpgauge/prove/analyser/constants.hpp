// Folds the nodes of a tape that do not vary into constants of known error.
#pragma once

#include <map>
#include <optional>

#include "ulpgauge/number/rational.hpp"
#include "ulpgauge/prove/analyser/error_graph.hpp"

namespace ulpgauge::analyser {

class ConstantFolder {
public:
  struct Folded {
    NodeBounds bounds;
    /// With its sign, in units of u.
    DoubleInterval error;
  };

  /// The arguments must outlive the folder.
  ConstantFolder(const Tape& tape, const Context& context, std::span<const DoubleInterval> domain)
      : tape_(&tape), context_(&context), domain_(domain) {}

  /// Empty unless the node has one computed value, whatever the context allows for. Its operands
  /// must have been offered before it.
  std::optional<Folded> fold(Node node);

private:
  struct Constant {
    Interval exact;
    /// Absent for an exact instruction.
    std::optional<Real> computed;
    /// The exact value, if it is known as a short fraction.
    std::optional<Rational> fraction;
    /// Whether it comes from an input. A range cannot tell the sign of a zero.
    bool is_given = false;
  };
  using Operands = std::array<const Constant*, 3>;

  [[nodiscard]] std::optional<Constant> fold_leaf(const Instruction& leaf) const;
  [[nodiscard]] std::optional<Constant> fold_operation(const Instruction& instruction) const;
  [[nodiscard]] bool is_in_doubt(const Instruction& instruction, const Operands& in,
                                 const Real& computed) const;

  const Tape* tape_;
  const Context* context_;
  std::span<const DoubleInterval> domain_;
  std::map<Node, Constant> constants_;
};

} // namespace ulpgauge::analyser
