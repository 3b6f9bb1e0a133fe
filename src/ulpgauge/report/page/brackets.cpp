// The report's headline: how closely each proved bound is met by an input.
#include <algorithm>
#include <cmath>

#include "ulpgauge/report/numbers.hpp"
#include "ulpgauge/report/page/candidates.hpp"
#include "ulpgauge/report/page/sections.hpp"
#include "ulpgauge/report/wording.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge::report {
namespace {

/// A bracket within this ratio is printed with the digits that show so.
constexpr double very_tight = 1.001;

/// The proved bound divided by the witness, rounded up; infinite if either is lacking. Both come
/// from one claim, since a witness from other inputs does not show how tight a bound is.
double ratio_of(const Candidate& candidate) {
  const ClaimResult& claim = candidate.worst();
  const std::optional<double> bound = telling_bound(candidate.cases);
  if (!bound || !claim.worst || !(claim.worst->error.lo > 0) || !candidate.stands()) {
    return HUGE_VAL;
  }
  return std::nextafter(*bound / claim.worst->error.lo, HUGE_VAL);
}

View bracket_view(const Candidate& candidate) {
  const ClaimResult claim = combined_claim(candidate.cases);
  View view;
  return view.markup("anchor", candidate.topic->anchor)
      .text("kernel", claim.kernel)
      .text("format", claim.format)
      .text("measure", claim.unit == "ulps" ? one_line(claim.base) : measure_of(claim))
      .code("error", measures_outputs(claim) ? "" : claim.error)
      .text("outputs", join(claim.outputs, ", "))
      .text("bound", rounded_up(*claim.proved_ulps, claim.ulps))
      .text("witness", rounded_down(claim.worst->error.lo, *claim.proved_ulps / very_tight))
      .text("ratio", rounded_up(ratio_of(candidate), very_tight))
      .text("prover", prover_of(claim));
}

} // namespace

std::vector<View> bracket_views(const std::vector<Chapter>& chapters) {
  std::multimap<double, View> by_ratio;
  for (const auto& [kernel, candidates] : candidates_in(chapters)) {
    for (const auto& group : group_by(candidates, [](const Candidate& candidate) {
           return std::pair(measure_of(candidate.worst()), candidate.worst().outputs);
         })) {
      const Candidate& tightest = **std::min_element(
          group.begin(), group.end(), [](auto* a, auto* b) { return ratio_of(*a) < ratio_of(*b); });
      if (ratio_of(tightest) < loose_ratio) {
        by_ratio.emplace(ratio_of(tightest), bracket_view(tightest));
      }
    }
  }
  std::vector<View> views;
  views.reserve(by_ratio.size());
  for (auto& [ratio, view] : by_ratio) {
    views.push_back(std::move(view));
  }
  return views;
}

} // namespace ulpgauge::report
