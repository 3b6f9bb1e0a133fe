#include "ulpgauge/subjects/rigid_body/log_judge.hpp"

#include <utility>

namespace ulpgauge::trajectory {
namespace {

TrueEnclosure enclosure_for(const Motion& motion, const Format& format, int precision) {
  const PrecisionScope scope(precision);
  return TrueEnclosure(motion, format.precision + fewest_good_bits);
}

bool is_finite(const Quaternion<Real>& q) {
  return q.w.is_finite() && q.x.is_finite() && q.y.is_finite() && q.z.is_finite();
}

bool have_opposite_signs(const Quaternion<Interval>& a, const Quaternion<Interval>& b) {
  return certainly(a.w * b.w + a.x * b.x + a.y * b.y + a.z * b.z < 0);
}

} // namespace

LogJudge::LogJudge(const Motion& motion, const Format& format, int precision)
    : motion_(motion), precision_(precision), truth_(enclosure_for(motion, format, precision)) {}

const Gap& LogJudge::judge(const Rational& elapsed, const AttitudeState<Real>& state,
                           bool rescale) {
  const PrecisionScope scope(precision_);
  ++summary_.rows;
  if (!truth_.advance_to(elapsed, taylor_budget(0)) && !summary_.loss) {
    summary_.loss = Loss{summary_.rows, precision_, truth_.ran_out_of_steps()};
  }
  const AttitudeState<Interval> reference = truth_.state();
  AttitudeState<Interval> logged = convert<Interval>(state);
  if (rescale && is_finite(state.q)) {
    logged.q = normalise(logged.q);
  }
  if (!summary_.loss) {
    // A q with a NaN points nowhere, so it keeps the sign of the row before.
    const bool flipped = is_finite(state.q) ? have_opposite_signs(logged.q, reference.q) : flipped_;
    summary_.sign_flips += std::exchange(flipped_, flipped) == flipped ? 0U : 1U;
    if (flipped) {
      logged.q = {-logged.q.w, -logged.q.x, -logged.q.y, -logged.q.z};
    }
  }
  summary_.last = gap_between(motion_, logged, reference);
  if (summary_.last[Quantity::attitude].lo > summary_.peak[Quantity::attitude].lo) {
    summary_.worst_row = summary_.rows;
  }
  summary_.peak = max(summary_.peak, summary_.last);
  return summary_.last;
}

} // namespace ulpgauge::trajectory
