#pragma once

#include <optional>
#include <span>
#include <vector>

#include <gmpxx.h>

#include "ulpgauge/number/interval.hpp"
#include "ulpgauge/tape/rounded_machine.hpp"

namespace ulpgauge {

/// One exact operation, other than an input or a constant, at the thread's precision. A condition
/// is [1, 1], [0, 0] or, undecided, [0, 1]. Operands past the operation's arity are ignored.
Interval apply_exact(Op op, const Format& subject, const Interval& a, const Interval& b,
                     const Interval& c);

/// Runs a tape on one sample: rounded instructions as the subject would, and exact ones in
/// intervals that contain the truth. The tape must outlive the machine.
class IntervalMachine {
public:
  IntervalMachine(const Tape& tape, const Format& format);

  /// Runs the rounded instructions. The tape's rounded inputs must come before its exact ones.
  void load(std::span<const Real> rounded_inputs);
  /// Runs the exact instructions at the thread's precision; call it again to rise in precision.
  void enclose(std::span<const Interval> exact_inputs = {});
  /// The same, but a value that is rational is computed exactly (rational_operations.hpp), and its
  /// enclosure is the tightest. So a comparison, a radicand or a divisor of that kind is decided.
  void enclose_with_rationals(std::span<const Interval> exact_inputs = {});

  /// Of a rounded node, after `load`.
  [[nodiscard]] const Real& point(Node node) const { return rounded_.value(node); }
  /// Of any node, after `enclose`. A rounded value that is not finite has no enclosure.
  [[nodiscard]] const Interval& enclosure(Node node) const { return values_[node]; }
  /// Null unless `enclose_with_rationals` has found it since `load`.
  [[nodiscard]] const mpq_class* rational(Node node) const {
    return !rationals_.empty() && rationals_[node] ? &*rationals_[node] : nullptr;
  }
  [[nodiscard]] std::vector<Interval> outputs() const;

private:
  void enclose_constants();
  void enclose_node(std::size_t node, std::span<const Interval> exact_inputs);

  const Tape* tape_;
  Format format_;
  RoundedMachine rounded_;
  std::vector<Interval> values_;
  /// Empty, or one for each node.
  std::vector<std::optional<mpq_class>> rationals_;
  /// The rounded nodes that are outputs, or that an exact instruction reads.
  std::vector<Node> lifted_;
  int constants_precision_ = 0;
};

} // namespace ulpgauge
