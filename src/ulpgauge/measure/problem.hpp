#pragma once

#include <vector>

#include "ulpgauge/catalog/domain.hpp"
#include "ulpgauge/measure/criterion.hpp"
#include "ulpgauge/measure/screen.hpp"

namespace ulpgauge {

/// What a sweep or a search works on.
struct Problem {
  Kernel kernel;
  Format format;
  Domain domain;
  std::vector<Criterion> criteria;
  /// Empty sends every sample to MPFR. The choice changes the speed and nothing else.
  ScreenFactory screen = make_ball_screen;
};

} // namespace ulpgauge
