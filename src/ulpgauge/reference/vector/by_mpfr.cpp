#include "ulpgauge/reference/vector/by_mpfr.hpp"

#include <algorithm>
#include <cmath>

#include "ulpgauge/reference/interval_machine.hpp"

namespace ulpgauge::lanes {
namespace {

constexpr int working_bits = 120;

} // namespace

ScalarBall ball_around(const Interval& x) {
  const double high = x.lower().to_double();
  if (!x.is_bounded() || !std::isfinite(high)) {
    return void_ball;
  }
  const Interval rest = x - high;
  const double low = rest.lower().to_double();
  return {high, low, (rest - low).magnitude().to_double(MPFR_RNDU)};
}

Interval interval_around(const ScalarBall& x) {
  if (!std::isfinite(x.radius)) {
    return Interval::undefined();
  }
  return Interval(x.high) + (Interval(x.low) + Interval(-x.radius, x.radius));
}

ScalarBall ball_by_mpfr(Op op, const Format& subject, const std::array<ScalarBall, 3>& operands) {
  const PrecisionScope precision(working_bits);
  std::array<Interval, 3> x;
  std::transform(operands.begin(), operands.begin() + arity(op), x.begin(), interval_around);
  return ball_around(apply_exact(op, subject, x[0], x[1], x[2]));
}

} // namespace ulpgauge::lanes
