// The reverse pass, written on a tape. What it writes can be run in any arithmetic: on intervals it
// gives a Jacobian over a box, and as code it gives a running error bound.
//
// An operation that picks, such as `select`, `abs` or `min`, has the derivative of the operand that
// it picks, and a jump counts for nothing. An arm that is not taken adds nothing, even where it has
// no value. So a derivative's enclosure over a box bounds the secants there, if all three hold:
//
//  - the derivative certainly has a value in the box;
//  - so has the function, which does not follow: log(a) has the derivative 1 / a at a = -1;
//  - nothing jumps in the box: every comparison is decided, and no other operation's `jump`
//    (operations.hpp) can be zero. The corners of `abs`, `min`, `max` and `fdim` do no harm.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "ulpgauge/tape/builder.hpp"

namespace ulpgauge {

/// Copies a tape to a builder in real arithmetic, and writes its derivatives there. The builder and
/// the tape must outlive it.
class SlopeWriter {
public:
  /// Nodes of the builder.
  struct Slope {
    Node value = 0;
    /// 1 where the arms that are taken read the node, and 0 elsewhere. Nothing if they always do.
    std::optional<Node> is_read;
  };
  /// One for each node of the tape. Nothing where the derivative is zero at every input.
  using Slopes = std::vector<std::optional<Slope>>;

  /// `arguments` stand for the tape's inputs. `wanted` marks the nodes whose slopes will be read.
  SlopeWriter(TapeBuilder& builder, const Tape& tape, std::span<const Node> arguments,
              std::vector<bool> wanted);

  /// The exact value of a node of the tape.
  [[nodiscard]] Node value(Node node) const { return values_[node]; }
  /// The derivatives of one node in the wanted ones. Two nodes that differ only in their rounding
  /// have one value, but a slope each. Throws InputError if the table lacks a derivative that lies
  /// on the way. `may_overflow` is for slopes that will be computed in floating point; without it
  /// they need far fewer `select`s.
  Slopes slopes_of(Node result, bool may_overflow = true);
  /// `value` where an `is_read` is 1, and 0 elsewhere, even if it has no value there.
  Node where(std::optional<Node> condition, Node value);

private:
  Node apply(Op op, Node a, Node b = 0, Node c = 0);
  void add(Node operand, Slope term);
  void pick(Node condition, Node if_so, Node if_not, const Slope& slope);
  void by_table(const Instruction& instruction, std::size_t operand, const Slope& slope,
                bool is_finite);
  void pass_on(const Instruction& instruction, const Slope& slope, bool is_finite);

  TapeBuilder* builder_;
  const Tape* tape_;
  Node zero_;
  Node one_;
  std::vector<Node> values_;
  /// The wanted nodes, and those that depend on one.
  std::vector<bool> varies_;
  Slopes slopes_;
  std::map<std::string_view, Tape> formulas_;
};

/// From the inputs of `tape` to the derivative of each output in each of the inputs listed, row by
/// row, in real arithmetic. Throws as `slopes_of` does.
Tape jacobian_of(const Tape& tape, std::span<const std::size_t> inputs);

} // namespace ulpgauge
