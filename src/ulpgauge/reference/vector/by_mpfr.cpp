#include "ulpgauge/reference/vector/by_mpfr.hpp"

#include <cmath>
#include <limits>

#include "ulpgauge/reference/interval_machine.hpp"

namespace ulpgauge::lanes {
namespace {

constexpr int working_bits = 120;

} // namespace

ScalarBall ball_around(const Interval& x) {
  const double high = x.lower().to_double();
  if (!x.is_bounded() || !std::isfinite(high)) {
    return {0, 0, std::numeric_limits<double>::quiet_NaN()};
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

ScalarBall elementary_ball(Op op, const ScalarBall& a, const ScalarBall& b) {
  const PrecisionScope precision(working_bits);
  const Interval second = op == Op::atan2 ? interval_around(b) : Interval();
  return ball_around(apply_exact(op, Format::binary64(), interval_around(a), second, second));
}

double elementary_rounded(const Instruction& instruction, const Format& subject, double a,
                          double b) {
  return apply_rounded(instruction, subject, a, b, {}).to_double();
}

} // namespace ulpgauge::lanes
