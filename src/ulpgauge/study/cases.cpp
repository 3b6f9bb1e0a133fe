#include "ulpgauge/study/cases.hpp"

#include <algorithm>
#include <tuple>

#include "ulpgauge/support/error.hpp"

namespace ulpgauge {
namespace {

double witness_size(const ClaimResult* claim) { return claim->worst ? claim->worst->error.hi : -1; }

/// "a = 1; b = 2 or b = 3". The cases of a study differ only in their last entry.
std::string domains_of(const Cases& cases) {
  constexpr std::size_t most_listed = 16;
  const auto domains =
      group_by(cases, [](const ClaimResult* claim) { return claim->setup.inputs; });
  std::string text = cases.front()->setup.inputs;
  for (std::size_t k = 1; k < std::min(domains.size(), most_listed); ++k) {
    const std::string& own = (*domains[k].front())->setup.inputs;
    const std::size_t last = own.rfind("; ");
    text += " or " + (last == std::string::npos ? own : own.substr(last + 2));
  }
  return text + (domains.size() > most_listed ? " or another case of the study" : "");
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
  return *std::ranges::max(cases, {}, [](const ClaimResult* claim) {
    return std::tuple(outcome_of(*claim), claim->verdict == Verdict::refuted, witness_size(claim));
  });
}

Cases cases_in_full(const Cases& cases) {
  constexpr std::size_t most_cases_in_full = 4;
  Cases shown = cases;
  if (cases.size() > most_cases_in_full) {
    shown.clear();
    for (const Cases& group : by_subject(cases)) {
      shown.push_back(&leading_case(group));
    }
  }
  const auto leading = std::find(shown.begin(), shown.end(), &leading_case(shown));
  std::rotate(shown.begin(), leading, leading + 1);
  shown.resize(std::min(shown.size(), most_cases_in_full));
  return shown;
}

const ClaimResult& worst_case(const Cases& cases) {
  return *std::ranges::max(cases, {}, witness_size);
}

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

std::optional<double> telling_bound(const Cases& cases) {
  const std::optional<double> bound = common_bound(cases);
  const ClaimResult& worst = worst_case(cases);
  const bool is_refuted = std::ranges::count(cases, Verdict::refuted, &ClaimResult::verdict) > 0;
  const bool tells = bound <= worst.ulps || bound < loose_ratio * witness_size(&worst);
  return tells && !is_refuted ? bound : std::nullopt;
}

ClaimResult combined_claim(const Cases& cases) {
  ClaimResult claim = worst_case(cases);
  claim.setup.inputs = domains_of(cases);
  claim.proved_ulps = telling_bound(cases);
  if (!claim.proved_ulps && claim.verdict == Verdict::proved) {
    claim.verdict = Verdict::held; // The worst case is proved, and another is not.
  }
  claim.samples = claim.excluded = claim.search_evaluations = 0;
  for (const ClaimResult* each : cases) {
    claim.samples += each->samples;
    claim.excluded += each->excluded;
    claim.search_evaluations += each->search_evaluations;
    // The bound rests on the proof of every case, so it is Coq's only if they all are.
    claim.proved_by = claim.proved_by == "coq" ? each->proved_by : claim.proved_by;
  }
  return claim;
}

std::optional<Format> format_of(const ClaimResult& claim) try {
  return Format::parse(claim.format);
} catch (const InputError&) {
  return std::nullopt;
}

std::optional<DoubleInterval> typical_error(const ClaimResult& claim) {
  for (const Quantile& quantile : claim.quantiles) {
    if (quantile.fraction == 0.5) {
      return quantile.error;
    }
  }
  return std::nullopt;
}

} // namespace ulpgauge
