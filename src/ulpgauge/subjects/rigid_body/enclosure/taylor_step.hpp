// One validated Taylor step of the true solution.
//
// With K the field's quadratic_bound and M = |x| + sqrt(|a| / K), the solution of m' = K m^2 from M
// majorises the rate: term k of a step of length h is at most M (K M h)^k. That fixes the step's
// length and bounds the Jacobian's remainder. The centre's remainder is bounded afterwards, from
// the defect of the polynomial that was computed, so the order is no higher than it needs to be.
#pragma once

#include <vector>

#include "ulpgauge/subjects/rigid_body/enclosure/tube.hpp"

namespace ulpgauge::trajectory {

/// The longest step that the tube can take from where it is, in its time unit. May be zero.
Rational longest_step(const Tube& tube);

/// Keeps its storage between steps.
class TaylorStepper {
public:
  /// Advances the tube by h, of either sign and at most longest_step(tube). False if it is lost.
  [[nodiscard]] bool step(Tube& tube, const Rational& h);

private:
  void append_term(const Tube& tube, const Rational& h);

  /// The series in s = t / h, of which the first `q_norms_.size()` terms are in use.
  std::vector<Centre> terms_;
  std::vector<Magnitude> q_norms_;
  std::vector<Magnitude> x_norms_;
  Field::Monomials monomials_;
  Centre next_;
};

} // namespace ulpgauge::trajectory
