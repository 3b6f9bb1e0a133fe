// When outputs are far off: the mistaken convention, if any, under which they would be right.
#pragma once

#include <string>
#include <vector>

#include "ulpgauge/study/check/scan.hpp"

namespace ulpgauge::check {

struct MixUp {
  /// What the table seems to do.
  std::string description;
  /// What to give `check` so that it reads the table that way.
  std::vector<std::string> options;
};

/// The simplest of the usual mix-ups that fit the first rows and the first failing ones. It is a
/// hint, and changes no verdict.
std::vector<MixUp> find_mixups(RowJudge& judge, const Scanned& scanned);

} // namespace ulpgauge::check
