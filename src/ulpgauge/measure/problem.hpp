#pragma once

#include <vector>

#include "ulpgauge/measure/criterion.hpp"
#include "ulpgauge/measure/fast_filter.hpp"
#include "ulpgauge/model/domain.hpp"
#include "ulpgauge/model/proof_options.hpp"

namespace ulpgauge {

/// What a sweep, a search or a proof works on.
struct Problem {
  Kernel kernel;
  Format format;
  Domain domain;
  std::vector<Criterion> criteria;
  /// Empty sends every sample to MPFR. The choice changes the speed and nothing else.
  FastFilterFactory filter = make_ball_filter;
  ProofOptions proof_options;
};

} // namespace ulpgauge
