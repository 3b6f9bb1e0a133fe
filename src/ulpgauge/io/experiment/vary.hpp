#pragma once

#include <vector>

#include "ulpgauge/io/experiment/setting.hpp"
#include "ulpgauge/study/results.hpp"

namespace ulpgauge {

struct Case {
  /// A copy of the file's settings with the varied keys set.
  Setting root;
  Fields vary;
};

/// Every combination of the values under [vary], the last key changing fastest; without [vary],
/// the one case. Throws InputError.
std::vector<Case> cases_of(const Setting& file);

} // namespace ulpgauge
