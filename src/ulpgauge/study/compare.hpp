// What changed between two runs of an experiment (docs/report.md).
#pragma once

#include <cstdint>
#include <vector>

#include "ulpgauge/study/results.hpp"

namespace ulpgauge {

struct Change {
  enum class Kind : std::uint8_t { appeared, vanished, verdict, grew, shrank, incomparable };

  Kind kind = Kind::verdict;
  bool is_regression = false;
  /// Into the results that were compared. One is null if the claim appeared or vanished.
  const ClaimResult* before = nullptr;
  const ClaimResult* after = nullptr;
};

/// Claims are matched by name and case. A worst case has grown only if its whole enclosure lies
/// above the old one; up to the fraction `allowed_growth`, that is no regression. Errors that are
/// counted differently, as on another base, are incomparable; that is a regression, since it could
/// hide one.
std::vector<Change> compare(const Results& before, const Results& after, double allowed_growth);

} // namespace ulpgauge
