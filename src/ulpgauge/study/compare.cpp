#include "ulpgauge/study/compare.hpp"

#include <algorithm>
#include <map>
#include <tuple>

namespace ulpgauge {
namespace {

using Kind = Change::Kind;

auto identity_of(const ClaimResult& claim) {
  Fields vary = claim.vary;
  std::sort(vary.begin(), vary.end());
  return std::pair(claim.name, vary);
}

/// Errors can be compared only where this is the same.
auto error_measure_of(const ClaimResult& claim) {
  std::string expressions = claim.base + ';' + claim.error;
  std::erase(expressions, ' ');
  return std::tuple(expressions, claim.format, claim.unit, claim.outputs, claim.abs, claim.rel);
}

/// How much a verdict assures.
int strength_of(Verdict verdict) {
  switch (verdict) {
  case Verdict::proved: return 3;
  case Verdict::held: return 2;
  case Verdict::refuted: return 0;
  default: return 1;
  }
}

/// An outcome got worse, or a verdict got weaker without that being what is now expected.
bool has_worse_verdict(const ClaimResult& before, const ClaimResult& after) {
  return outcome_of(after) > outcome_of(before) ||
         (after.expect != Expectation::refuted &&
          strength_of(after.verdict) < strength_of(before.verdict));
}

void compare_claim(const ClaimResult& before, const ClaimResult& after, double allowed_growth,
                   std::vector<Change>& changes) {
  const auto note = [&](Kind kind, bool is_regression) {
    changes.push_back({kind, is_regression, &before, &after});
  };
  if (before.verdict != after.verdict || outcome_of(before) != outcome_of(after)) {
    note(Kind::verdict, has_worse_verdict(before, after));
  }
  if (error_measure_of(before) != error_measure_of(after) || (before.worst && !after.worst)) {
    note(Kind::incomparable, true);
  } else if (before.worst && after.worst->error.lo > before.worst->error.hi) {
    // A stronger counterexample to a claim that is expected to be refuted is no worse.
    note(Kind::grew, after.expect != Expectation::refuted &&
                         after.worst->error.lo > before.worst->error.hi * (1 + allowed_growth));
  } else if (before.worst && after.worst->error.hi < before.worst->error.lo) {
    note(Kind::shrank, false);
  }
}

} // namespace

std::vector<Change> compare(const Results& before, const Results& after, double allowed_growth) {
  std::multimap<std::pair<std::string, Fields>, const ClaimResult*> unmatched;
  for (const ClaimResult& claim : before.claims) {
    unmatched.emplace(identity_of(claim), &claim);
  }
  std::vector<Change> changes;
  for (const ClaimResult& claim : after.claims) {
    const auto [match, end] = unmatched.equal_range(identity_of(claim));
    if (match == end) {
      changes.push_back(
          {Kind::appeared, outcome_of(claim) != Outcome::as_expected, nullptr, &claim});
    } else {
      compare_claim(*match->second, claim, allowed_growth, changes);
      unmatched.erase(match);
    }
  }
  for (const auto& [identity, claim] : unmatched) {
    changes.push_back({Kind::vanished, true, claim, nullptr});
  }
  return changes;
}

} // namespace ulpgauge
