// RK4's iterates in real arithmetic, enclosed by a mean-value form.
//
// Guaranteed: `state` contains the exact iterate. Best effort: its width is about 2^-precision,
// times whatever the motion itself amplifies. Time is linear in the steps, and memory is flat.
#pragma once

#include <cstdint>
#include <optional>

#include "ulpgauge/subjects/rigid_body/enclosure/tube.hpp"

namespace ulpgauge::trajectory {

class Rk4Enclosure {
public:
  /// At step 0 and the thread's precision. Requires has_solution(motion) and a finite dt.
  Rk4Enclosure(const Motion& motion, const Real& dt, int good_bits = fewest_good_bits);

  /// Goes forward to a step. False if it has given up.
  bool advance_to(std::uint64_t step);
  /// The last step that was enclosed.
  [[nodiscard]] std::uint64_t steps() const { return steps_; }
  /// Unknown once it has given up.
  [[nodiscard]] AttitudeState<Interval> state() const;

private:
  [[nodiscard]] bool take_step();
  void step_centre();

  AttitudeState<Interval> start_;
  /// Empty if nothing moves.
  std::optional<Tube> tube_;
  std::uint64_t steps_ = 0;
  bool lost_ = false;

  // Kept between steps, so that a step allocates nothing.
  Centre stage_;
  Centre slope_;
  Centre next_;
  Field::Monomials monomials_;
};

} // namespace ulpgauge::trajectory
