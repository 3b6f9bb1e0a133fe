// The error analysis of sum_steps-inl.hpp. With u the unit roundoff, the step computes M, which is
// at least the sum of |scale| M_a M_b but for 2 most_terms + 2 roundings. So a quantity that is at
// most c |scale| M_a M_b in each term is at most c M in the sum, up to a factor that `slack`
// covers.
#include "ulpgauge/reference/vector/sums.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace ulpgauge::lanes {
namespace {

constexpr double u = unit_roundoff;
/// Above (1 + u)^(8 most_terms): it also covers second-order terms, and the roundings made here.
constexpr double slack = 1 + 0x1p-44;

/// Without a low part, whose size then counts as error.
Value roughened(Value value) {
  value.beta += value.alpha;
  value.alpha = 0;
  value.low = zeros;
  return value;
}

bool is_unsigned(const Operand& operand) {
  return operand.absolute || is_own_magnitude(operand.value);
}

SumStep::Term term_of(double scale, const Value& a, const std::optional<Value>& b) {
  using By = SumStep::By;
  SumStep::Term term{scale, {a.high, a.low, a.spread}, {}, By::scale};
  if (b) {
    term.b = {b->high, b->low, b->spread};
    term.by = scale == 1 ? By::b : scale == -1 ? By::minus_b : By::scaled_b;
  }
  if (term.a.low == zeros && term.b.low != zeros) {
    std::swap(term.a, term.b);
  }
  term.lows = term.b.low != zeros ? 2 : term.a.low != zeros ? 1 : 0;
  return term;
}

/// Only a point's spread can be negative.
SumStep::Size size_of(const Product& term) {
  using As = SumStep::Size::As;
  const double scale = std::abs(term.scale);
  const Value& a = term.a.value;
  if (!term.b) {
    return {scale, a.spread, zeros, a.form == Form::point ? As::scaled_abs_a : As::scaled_a};
  }
  const Value& b = term.b->value;
  const auto [first, second] = std::minmax(a.spread, b.spread);
  if (scale == 1 && (first == second || (a.form != Form::point && b.form != Form::point))) {
    return {scale, first, second, As::a_b};
  }
  if (scale == 1 && a.form != b.form) {
    return a.form == Form::point ? SumStep::Size{scale, a.spread, b.spread, As::abs_a_b}
                                 : SumStep::Size{scale, b.spread, a.spread, As::abs_a_b};
  }
  return {scale, first, second, As::scaled_abs_of_a_b};
}

/// A base such as |a| |b| + tiny is most of the magnitude of the error that it measures. So if the
/// last step was one, its result stands for the sizes that it has. What else it has can only raise
/// M, which is sound; that must be negligible for M to stay tight.
void borrow_sizes(const Plan& plan, std::vector<SumStep::Size>& sizes) {
  if (plan.sum_steps.empty() || !plan.sum_steps.back().terms.empty()) {
    return;
  }
  const SumStep& base = plan.sum_steps.back();
  const auto is_negligible = [&](const SumStep::Size& size) {
    return size.b == zeros && std::ranges::any_of(plan.constants, [&](const auto& constant) {
             return constant.first == size.a && size.scale * std::abs(constant.second) < 0x1p-120;
           });
  };
  std::vector<SumStep::Size> rest = sizes;
  for (const SumStep::Size& size : base.sizes) {
    if (const auto same = std::ranges::find(rest, size); same != rest.end()) {
      rest.erase(same);
    } else if (!is_negligible(size)) {
      return;
    }
  }
  rest.push_back({1, base.result.spread, zeros, SumStep::Size::As::scaled_a});
  if (rest.size() < sizes.size()) {
    sizes = std::move(rest);
  }
}

} // namespace

bool is_own_magnitude(const Sum& sum) {
  return std::all_of(sum.begin(), sum.end(), [](const Product& term) {
    const Value& a = term.a.value;
    const bool is_square = term.b && a.form == Form::point && a.high == term.b->value.high &&
                           term.a.absolute == term.b->absolute;
    return term.scale > 0 &&
           (is_square || (is_unsigned(term.a) && (!term.b || is_unsigned(*term.b))));
  });
}

Value append_sum(Plan& plan, const Sum& sum, bool fine) {
  const bool is_magnitude = !fine && is_own_magnitude(sum);
  SumStep step;
  Value result{Form::estimate};
  for (const Product& term : sum) {
    Value a = term.a.value;
    Value b = term.b ? term.b->value : Value();
    if (!fine) {
      a = roughened(a);
      b = roughened(b);
    }
    step.sizes.push_back(size_of(term));
    if (!is_magnitude) {
      step.terms.push_back(term_of(term.scale, a, term.b ? std::optional(b) : std::nullopt));
    }
    result.kappa = std::max(result.kappa, a.kappa * b.kappa);
    // The cross products go to the low part. That of the low parts is dropped.
    result.alpha = std::max(result.alpha, a.kappa * b.alpha + a.alpha * b.kappa);
    result.beta = std::max(result.beta, a.alpha * b.alpha + a.beta * (b.kappa + b.alpha + b.beta) +
                                            b.beta * (a.kappa + a.alpha));
  }

  if (!fine && !is_magnitude) {
    borrow_sizes(plan, step.sizes);
  }

  const auto n = static_cast<double>(sum.size());
  if (fine) {
    // Each term leaves at most 7 u M to the low part, and at most six roundings in it.
    result.kappa += 7 * n * u;
    result.alpha += 7 * n * u;
    result.beta += 6 * n * u * result.alpha;
  } else {
    result.beta += (n + 1) * u * result.kappa;
  }
  result.kappa *= slack;
  result.alpha *= slack;
  result.beta *= slack;
  if (!(result.kappa <= 1.25)) { // The step's exact subtractions rest on this.
    result.beta = std::numeric_limits<double>::quiet_NaN();
    result.kappa = std::numeric_limits<double>::infinity();
  }

  result.spread = plan.plane_count++;
  result.high = is_magnitude ? result.spread : plan.plane_count++;
  result.low = fine ? plan.plane_count++ : zeros;
  step.result = {result.high, result.low, result.spread};
  plan.steps.push_back({Plan::Kind::sum, static_cast<std::uint32_t>(plan.sum_steps.size())});
  plan.sum_steps.push_back(std::move(step));
  return result;
}

} // namespace ulpgauge::lanes
