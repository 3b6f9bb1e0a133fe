#pragma once

#include <vector>

#include "ulpgauge/measure/criterion.hpp"
#include "ulpgauge/measure/fast_filter.hpp"
#include "ulpgauge/model/domain.hpp"

namespace ulpgauge {

/// What a sweep or a search works on.
struct Problem {
  Kernel kernel;
  Format format;
  Domain domain;
  std::vector<Criterion> criteria;
  /// Empty sends every sample to MPFR. The choice changes the speed and nothing else.
  FastFilterFactory filter = make_ball_filter;
};

} // namespace ulpgauge
