#include "ulpgauge/report/cases.hpp"

#include <algorithm>
#include <tuple>

namespace ulpgauge::report {
namespace {

double witness_size(const ClaimResult& claim) { return claim.worst ? claim.worst->error.hi : -1; }

template <class Rank> const ClaimResult& highest(const Cases& cases, Rank rank) {
  return **std::max_element(cases.begin(), cases.end(),
                            [&](const auto* a, const auto* b) { return rank(*a) < rank(*b); });
}

} // namespace

std::vector<Cases> claims_by_name(const Results& results) {
  return group_by(results.claims, [](const ClaimResult& claim) { return claim.name; });
}

std::vector<FindingCases> findings_by_name(const Results& results) {
  return group_by(results.findings, [](const Finding& finding) { return finding.name; });
}

std::vector<Cases> by_subject(const Cases& cases) {
  std::vector<Cases> subjects;
  for (const auto& group :
       group_by(cases, [](const auto* c) { return std::pair(c->kernel, c->format); })) {
    subjects.emplace_back();
    for (const auto* claim : group) {
      subjects.back().push_back(*claim);
    }
  }
  return subjects;
}

const ClaimResult& leading_case(const Cases& cases) {
  return highest(cases, [](const ClaimResult& claim) {
    return std::tuple(outcome_of(claim), claim.verdict == Verdict::refuted, witness_size(claim));
  });
}

const ClaimResult& worst_case(const Cases& cases) { return highest(cases, witness_size); }

std::optional<double> common_bound(const Cases& cases) {
  double bound = 0;
  for (const ClaimResult* claim : cases) {
    if (!claim->proved_ulps) {
      return std::nullopt;
    }
    bound = std::max(bound, *claim->proved_ulps);
  }
  return bound;
}

std::optional<Bracket> typical_error(const ClaimResult& claim) {
  for (const Quantile& quantile : claim.quantiles) {
    if (quantile.fraction == 0.5) {
      return quantile.error;
    }
  }
  return std::nullopt;
}

} // namespace ulpgauge::report
