#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <utility>

#include "ulpgauge/reference/vector/rounded_planner.hpp"
#include "ulpgauge/reference/vector/sums.hpp"

namespace ulpgauge::lanes {

/// A power of two that many terms can be scaled by without leaving the range of doubles.
inline bool is_safe_scale(double x) {
  int exponent = 0;
  return std::abs(std::frexp(x, &exponent)) == 0.5 && std::abs(exponent) <= 128;
}

/// Brings any sum of products into the forms that have steps, and appends those. What several sums
/// need of an operand, such as its absolute value or a multiple, is computed once.
class SumPlanner {
public:
  SumPlanner(Plan& plan, RoundedPlanner& rounded) : plan_(&plan), rounded_(&rounded) {}

  /// `fine` asks for a low part.
  Value total(const Sum& sum, bool fine) { return evaluate(without_weights(sum, fine), fine); }
  /// The total as one scaled operand, with a scale that the terms share factored out.
  /// A rough step applies any scale at no cost, so a scale is factored out only of a fine sum.
  Product scaled_total(const Sum& sum, bool fine) {
    Sum plain = without_weights(sum, fine);
    const double costliest = std::abs(std::ranges::max(plain, {}, cost_of_scaling).scale);
    const double shared = fine && is_safe_scale(costliest) ? costliest : 1;
    for (Product& term : plain) {
      term.scale /= shared;
    }
    return {shared, {evaluate(plain, fine)}};
  }

  /// The product of two weights.
  std::optional<Value> combined(const std::optional<Value>& a, const std::optional<Value>& b) {
    if (!a || !b) {
      return a ? a : b;
    }
    const auto [entry, is_new] = weights_.try_emplace(std::minmax(a->high, b->high));
    if (is_new) {
      entry->second = evaluate({{1, {*a}, Operand{*b}}}, a->low != zeros && b->low != zeros);
    }
    return entry->second;
  }

private:
  static bool is_point(const Operand& operand) { return operand.value.form == Form::point; }

  /// How much work it takes to give a term's scale to one of its factors.
  static int cost_of_scaling(const Product& term) {
    if (!term.b) {
      return 0;
    }
    return is_point(term.a) || is_point(*term.b) ? 1 : 2;
  }

  /// Turns a w + b w into (a + b) w, with a step for the sum in brackets.
  Sum without_weights(Sum sum, bool fine) {
    Sum plain;
    while (!sum.empty()) {
      const std::optional<Value> weight = sum.back().weight;
      Sum alike;
      std::erase_if(sum, [&](const Product& term) {
        const bool is_alike =
            weight && term.weight ? weight->high == term.weight->high : !weight && !term.weight;
        if (is_alike) {
          alike.push_back({term.scale, term.a, term.b});
        }
        return is_alike;
      });
      if (!weight) {
        plain.insert(plain.end(), alike.begin(), alike.end());
      } else if (alike.size() == 1 && !alike[0].b) {
        plain.push_back({alike[0].scale, alike[0].a, Operand{*weight}});
      } else {
        plain.push_back({1, {evaluate(alike, fine)}, Operand{*weight}});
      }
    }
    return plain;
  }

  Value evaluate(Sum sum, bool fine) {
    const bool is_operand = sum.size() == 1 && sum[0].scale == 1 && !sum[0].b;
    if (is_operand || fine || !is_own_magnitude(sum)) {
      for (Product& term : sum) {
        take_absolute_value(term.a);
        if (term.b) {
          take_absolute_value(*term.b);
        }
      }
    }
    if (is_operand) {
      return sum[0].a.value;
    }
    return fine ? evaluate_finely(sum) : append_rough_sum(*plan_, sum);
  }

  /// Each step's total is a term of a later one, until one step holds what is left.
  Value evaluate_finely(Sum sum) {
    while (sum.size() > longest_dot) {
      const Value part = evaluate_finely(Sum(sum.begin(), sum.begin() + longest_dot));
      sum.erase(sum.begin(), sum.begin() + longest_dot);
      sum.push_back({1, {part}});
    }
    for (Product& term : sum) {
      fold_scale(term);
    }
    return append_fine_sum(*plan_, sum);
  }

  void take_absolute_value(Operand& operand) {
    if (operand.absolute) {
      const Plane plane = operand.value.high;
      const auto [entry, is_new] = absolute_values_.try_emplace(plane);
      if (is_new) {
        const std::optional<double> number = constant_in(*plan_, plane);
        entry->second =
            number ? append_constant(*plan_, std::abs(*number)) : rounded_->apply(Op::abs, plane);
      }
      operand = {Value::point(entry->second)};
    }
  }

  /// Leaves two factors and a scale of 1, or of -1 if both are estimates.
  void fold_scale(Product& term) {
    if (!term.b) {
      term.b = {Value::point(append_constant(*plan_, std::exchange(term.scale, 1)))};
      return;
    }
    const bool has_point = is_point(term.a) || is_point(*term.b);
    const double scale = has_point ? term.scale : std::abs(term.scale);
    if (scale != 1) {
      const auto cost = [&](const Operand& factor) {
        return std::pair(!is_point(factor), !multiples_.contains({factor.value.high, scale}));
      };
      Value& cheaper = (cost(term.a) <= cost(*term.b) ? term.a : *term.b).value;
      cheaper = multiple_of(cheaper, scale);
      term.scale /= scale;
    }
  }

  /// A point's multiple is exact, unless it underflows or overflows and so fails the block.
  Value multiple_of(const Value& value, double scale) {
    const auto [entry, is_new] = multiples_.try_emplace({value.high, scale});
    if (is_new) {
      entry->second =
          value.form == Form::point
              ? Value::point(rounded_->apply(Op::mul, value.high, append_constant(*plan_, scale)))
              : evaluate_finely({{scale, {value}}});
    }
    return entry->second;
  }

  Plan* plan_;
  RoundedPlanner* rounded_;
  std::map<Plane, Plane> absolute_values_;
  std::map<std::pair<Plane, double>, Value> multiples_;
  std::map<std::pair<Plane, Plane>, Value> weights_;
};

} // namespace ulpgauge::lanes
