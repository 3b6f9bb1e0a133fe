// FPCore's operations on numbers of any mixture of precisions, as instructions of a tape.
#pragma once

#include <map>

#include "ulpgauge/subjects/fpcore/constant_values.hpp"

namespace ulpgauge::fpcore {

/// What it writes is also right once its rounding is taken away. Its functions throw Unsupported
/// where a rounded operation would have to read a real number.
class OperationWriter {
public:
  /// `ignores_rounding` says that the tape will be a meaning. `has_finite_inputs` lets comparisons
  /// with an infinity assume so.
  OperationWriter(const Format& format, bool ignores_rounding, bool has_finite_inputs);
  OperationWriter(const OperationWriter&) = delete;
  OperationWriter& operator=(const OperationWriter&) = delete;

  /// An operation that gives a number, which is rounded once.
  Node apply(Op op, Rounding rounding, const std::vector<Node>& operands);
  /// An operation that is exact in a format that holds its operands, whatever the core's format is.
  Node unrounded(Op op, std::vector<Node> operands);
  /// `op` is less, less_equal or equal.
  Node compare(Op op, Node a, Node b);
  /// `a` for comparing with `b` under `rounding`. Real arithmetic never flushes, so there it is
  /// made real if the comparison otherwise would.
  Node comparand(Node a, Node b, Rounding rounding);
  /// `test` is isfinite, isinf, isnan, isnormal or signbit.
  Node classify(std::string_view test, Node a);
  Node negation(Node condition);
  /// An infinity or NaN. It has no real value, but comparisons with it have, as may fmin and fmax.
  Node nonfinite(double value, Rounding rounding);

  TapeBuilder builder;
  ConstantValues constants;

private:
  Node rounded(Op op, Rounding rounding, std::vector<Node> operands);
  std::optional<Node> round_once(Op op, Rounding rounding, const std::vector<Node>& operands);
  Node held_exactly(Node real);
  Node extreme(Op op, Node a, Node b);
  Node sign_if_infinite(Node a);
  [[nodiscard]] Rounding holding(std::span<const Node> nodes) const;
  [[nodiscard]] bool is_real(Node node) const {
    return builder.at(node).rounding == Rounding::exact;
  }
  /// 0 unless the node is known to be an infinity or NaN.
  [[nodiscard]] double nonfinite_at(Node node) const;
  Node constant_like(Node node, double value) {
    return builder.constant(value, builder.at(node).rounding);
  }

  Format format_;
  bool ignores_rounding_;
  bool has_finite_inputs_;
  std::map<Node, double> nonfinite_;
};

} // namespace ulpgauge::fpcore
