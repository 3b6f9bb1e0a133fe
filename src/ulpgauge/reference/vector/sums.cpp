// The error analysis of sum_steps-inl.hpp. With u the unit roundoff and n terms, the step computes
// M, the sum of |scale| M_a M_b, in at most n + 1 roundings. So a quantity that is at most
// c |scale| M_a M_b in each term is at most c M in the sum, up to a factor that `slack` covers.
#include "ulpgauge/reference/vector/sums.hpp"

#include <algorithm>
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
  SumStep step;
  Value result{Form::estimate};
  for (const Product& term : sum) {
    Value a = term.a.value;
    Value b = term.b ? term.b->value : Value();
    if (!fine) {
      a = roughened(a);
      b = roughened(b);
    } else if (a.low == zeros && b.low != zeros) {
      std::swap(a, b);
    }
    step.terms.push_back(
        {term.scale, term.b.has_value(), {a.high, a.low, a.spread}, {b.high, b.low, b.spread}});
    result.kappa = std::max(result.kappa, a.kappa * b.kappa);
    // The cross products go to the low part. That of the low parts is dropped.
    result.alpha = std::max(result.alpha, a.kappa * b.alpha + a.alpha * b.kappa);
    result.beta = std::max(result.beta, a.alpha * b.alpha + a.beta * (b.kappa + b.alpha + b.beta) +
                                            b.beta * (a.kappa + a.alpha));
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
  result.high = !fine && is_own_magnitude(sum) ? result.spread : plan.plane_count++;
  result.low = fine ? plan.plane_count++ : zeros;
  step.result = {result.high, result.low, result.spread};
  plan.steps.push_back({Plan::Kind::sum, static_cast<std::uint32_t>(plan.sum_steps.size())});
  plan.sum_steps.push_back(std::move(step));
  return result;
}

} // namespace ulpgauge::lanes
