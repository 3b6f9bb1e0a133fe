// The true solution of the equations of motion, enclosed by a validated Taylor method.
//
// Guaranteed: `state` contains it. Best effort: the width is about 2^-precision, times whatever
// the motion amplifies. The method chooses its own steps, so its cost follows the angle turned.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "ulpgauge/subjects/rigid_body/enclosure/tube.hpp"

namespace ulpgauge::trajectory {

/// How many Taylor steps a stretch of so many RK4 steps may take. RK4 is unstable long before that.
constexpr std::uint64_t taylor_budget(std::uint64_t rk4_steps) { return 20'000 + 16 * rk4_steps; }

class TrueEnclosure {
public:
  /// At time zero and the thread's precision. Requires has_solution(motion).
  explicit TrueEnclosure(const Motion& motion, int good_bits = fewest_good_bits);

  /// Goes forward or back to a time, in at most `budget` steps. False if it has given up.
  bool advance_to(const Rational& time, std::uint64_t budget);
  /// The last time that was enclosed.
  [[nodiscard]] const Rational& time() const { return time_; }
  /// Whether it gave up for want of steps, which more precision would not mend.
  [[nodiscard]] bool ran_out_of_steps() const { return ran_out_of_steps_; }
  /// Unknown once it has given up.
  [[nodiscard]] AttitudeState<Interval> state() const;

private:
  /// Advances the tube by h, of either sign and at most its longest step. False if it is lost.
  [[nodiscard]] bool step(Tube& tube, const Rational& h);
  void append_term(const Tube& tube, const Rational& h);

  AttitudeState<Interval> start_;
  /// Empty if nothing moves.
  std::optional<Tube> tube_;
  Rational time_;
  bool lost_ = false;
  bool ran_out_of_steps_ = false;

  // Kept between steps, so that a step seldom allocates.
  /// The series in s = t / h, of which the first `q_norms_.size()` terms are in use.
  std::vector<Centre> terms_;
  std::vector<Magnitude> q_norms_;
  std::vector<Magnitude> x_norms_;
  Field::Monomials monomials_;
  Centre next_;
};

} // namespace ulpgauge::trajectory
