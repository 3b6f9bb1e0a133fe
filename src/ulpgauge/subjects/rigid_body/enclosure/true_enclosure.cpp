#include "ulpgauge/subjects/rigid_body/enclosure/true_enclosure.hpp"

namespace ulpgauge::trajectory {

TrueEnclosure::TrueEnclosure(const Motion& motion, int good_bits) : start_(starting_state(motion)) {
  if (!is_at_rest(motion)) {
    // The body turns by about a radian in this unit, whatever the user's is.
    const Rational time_unit = to_rational(Real::power_of_two(-scale_exponent(motion, 1, 2)));
    tube_.emplace(motion, time_unit, good_bits);
  }
}

bool TrueEnclosure::advance_to(const Rational& time, std::uint64_t budget) {
  if (!tube_) {
    time_ = time;
  }
  for (; !lost_ && time_ != time; --budget) {
    const Rational remaining = (time - time_) / tube_->time_unit();
    const Rational longest = longest_step(*tube_);
    // Judged by the present pace, so that a hopeless stretch is not even begun.
    ran_out_of_steps_ = abs(remaining) > longest * budget;
    const Rational h = abs(remaining) <= longest ? remaining : longest * sgn(remaining);
    lost_ = ran_out_of_steps_ || !stepper_.step(*tube_, h);
    if (!lost_) {
      time_ += h * tube_->time_unit();
    }
  }
  return !lost_;
}

AttitudeState<Interval> TrueEnclosure::state() const {
  if (lost_) {
    return uniform_state(Interval::unknown());
  }
  return tube_ && time_ != 0 ? tube_->state() : start_;
}

} // namespace ulpgauge::trajectory
