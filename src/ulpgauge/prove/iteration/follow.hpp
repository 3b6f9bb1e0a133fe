// Follows the orbits from one box, and chooses between steps and a leap. A leap saves time, but a
// later one starts from a smaller set. The choice affects only how tight the bound is.
#pragma once

#include "ulpgauge/prove/iteration/tube.hpp"

namespace ulpgauge::run_proof {

struct Outcome {
  /// At the run's last step, and at every step of a run of any length.
  Bound last;
  Bound always;
  /// Where `last` is infinite: why, as a clause.
  std::string obstacle;
  /// The tube's total error after each step.
  std::vector<double> growth;
};

struct Plan {
  /// It stops at a bound of so many ulps, and takes about so many operations at most.
  double enough = 0;
  std::uint64_t allowance = 0;
  /// As Tube::advance takes it.
  Arithmetic jacobians = Arithmetic::models;
  /// It gives up on a step that contracts if the bound stays above this.
  double useless = infinity;
};

Outcome follow(Step& step, const Box& piece, const Plan& plan);

} // namespace ulpgauge::run_proof
