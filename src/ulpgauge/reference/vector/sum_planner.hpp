#pragma once

#include <map>
#include <optional>
#include <utility>

#include "ulpgauge/reference/vector/rounded_planner.hpp"
#include "ulpgauge/reference/vector/sums.hpp"

namespace ulpgauge::lanes {

/// A power of two that many terms can be scaled by without leaving the range of doubles.
bool is_safe_scale(double x);

/// Brings any sum of products into the forms that have steps, and appends those. What several sums
/// need of an operand, such as its absolute value or a multiple, is computed once.
class SumPlanner {
public:
  SumPlanner(Plan& plan, RoundedPlanner& rounded) : plan_(&plan), rounded_(&rounded) {}

  /// `fine` asks for a low part.
  Value total(const Sum& sum, bool fine) { return evaluate(without_weights(sum, fine), fine); }
  /// The total as one scaled operand, with a scale that the terms share factored out.
  Product scaled_total(const Sum& sum, bool fine);
  /// The product of two weights.
  std::optional<Value> combined(const std::optional<Value>& a, const std::optional<Value>& b);

private:
  Sum without_weights(Sum sum, bool fine);
  Value evaluate(Sum sum, bool fine);
  Value evaluate_finely(Sum sum);
  void take_absolute_value(Operand& operand);
  void fold_scale(Product& term);
  Value multiple_of(const Value& value, double scale);

  Plan* plan_;
  RoundedPlanner* rounded_;
  std::map<Plane, Plane> absolute_values_;
  std::map<std::pair<Plane, double>, Value> multiples_;
  std::map<std::pair<Plane, Plane>, Value> weights_;
};

} // namespace ulpgauge::lanes
