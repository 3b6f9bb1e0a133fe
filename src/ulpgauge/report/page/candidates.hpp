// The claims that speak for a kernel itself, gathered from all the experiments.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "ulpgauge/report/page/outline.hpp"

namespace ulpgauge::report {

/// The cases of one claim that share a kernel and a format.
struct Candidate {
  const Chapter* chapter = nullptr;
  const Topic* topic = nullptr;
  Cases cases;

  [[nodiscard]] const ClaimResult& worst() const { return worst_case(cases); }
  /// Whether it has a limit or a proof that no case contradicts, and rests on more than a handful
  /// of inputs.
  [[nodiscard]] bool stands() const;
  /// The lines of its experiment's [inputs], or nothing if they are long.
  [[nodiscard]] std::string domain() const;
};

/// By kernel, without subjects that have a fault. In each, binary32 and binary64 come first, and
/// then the other formats by precision.
std::map<std::string, std::vector<Candidate>> candidates_in(const std::vector<Chapter>& chapters);

/// Whether its error is abs(computed - out).
bool measures_outputs(const ClaimResult& claim);

/// Whether the two measure the same error on the same outputs, whatever their bases.
bool same_error(const ClaimResult& a, const ClaimResult& b);

} // namespace ulpgauge::report
