// The values of the nodes that read no input, which decide loops, branches and indices.
#pragma once

#include <optional>
#include <set>
#include <unordered_map>
#include <variant>

#include "ulpgauge/number/rational.hpp"
#include "ulpgauge/tape/builder.hpp"

namespace ulpgauge::fpcore {

/// A rounded node has the value that the subject computes in `format`. An exact node, and with
/// `ignores_rounding` every node, has its real value: a rational while that is short, and an
/// enclosure otherwise. The builder must outlive it.
class ConstantValues {
public:
  ConstantValues(const TapeBuilder& builder, const Format& format, bool ignores_rounding)
      : builder_(&builder), format_(format), ignores_rounding_(ignores_rounding) {}

  /// Whether the node reads no input.
  bool is_constant(Node node);
  /// Empty if the node reads an input, is not finite, or is not known exactly.
  std::optional<Rational> value(Node node);
  /// Whether `value` has been asked about a constant. If not, no answer depended on rounding.
  [[nodiscard]] bool was_consulted() const { return !known_.empty(); }
  /// An exact condition, added to `builder`, that holds only where every answer so far would have
  /// been the same: in the format that it is run in, and under the fusing and the libm that a proof
  /// allows for. Empty if they always would.
  std::optional<Node> validity(TapeBuilder& builder) const;

private:
  using Known = std::variant<Real, Rational, Interval>;

  std::optional<Node> format_condition(TapeBuilder& builder) const;
  [[nodiscard]] bool depends_on_platform(Node node) const;
  [[nodiscard]] bool is_exactly(Node node, const Real& result) const;
  Known evaluate_rounded(Node node);
  [[nodiscard]] Known evaluate_exact(Node node) const;
  [[nodiscard]] std::optional<Rational> rational_at(Node node) const;
  [[nodiscard]] Interval enclosure_at(Node node) const;
  [[nodiscard]] Interval enclose_operation(Node node) const;

  const TapeBuilder* builder_;
  Format format_;
  bool ignores_rounding_;
  std::vector<bool> reads_input_;
  std::unordered_map<Node, Known> known_;
  /// The nodes that fusing or a real libm could change, and those of them that were asked about.
  std::set<Node> platform_dependent_;
  std::set<Node> relied_on_;

  /// If nothing in the subject's format has rounded, a format needs only to hold the values.
  bool has_rounded_ = false;
  bool is_near_underflow_ = false;
  long needed_precision_ = Format::min_precision;
  long needed_emin_ = 0;
};

} // namespace ulpgauge::fpcore
