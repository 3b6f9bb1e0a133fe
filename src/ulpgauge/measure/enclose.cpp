#include "ulpgauge/measure/enclose.hpp"

#include <algorithm>

namespace ulpgauge {
namespace {

/// Outputs that may all be zero are enclosed to within 2 to the minus this.
constexpr int bits_around_zero = 1100;

bool are_tight(const std::vector<Interval>& outputs, bool is_last_rung) {
  Real largest;
  for (const Interval& output : outputs) {
    if (output.is_bounded()) {
      largest = std::max(largest, abs(output).lower());
    }
  }
  // Outputs that all straddle zero may only be very small, until no rung is left to tell.
  Real allowed =
      largest.is_zero() && is_last_rung ? Real::power_of_two(-bits_around_zero) : largest;
  if (!largest.is_zero()) {
    mpfr_div_2ui(allowed.get(), allowed.get(), 80, MPFR_RNDD);
  }
  return std::all_of(outputs.begin(), outputs.end(), [&](const Interval& output) {
    return output.existence() == Existence::none ||
           (output.is_bounded() && output.width() <= allowed);
  });
}

} // namespace

EnclosedOutputs enclose_outputs(ErrorEvaluator& evaluator) {
  std::vector<Interval> exact;
  while (evaluator.climb(bits_around_zero)) {
    exact = evaluator.exact();
    if (are_tight(exact, false)) {
      return {exact, true};
    }
  }
  return {exact, are_tight(exact, true)};
}

} // namespace ulpgauge
