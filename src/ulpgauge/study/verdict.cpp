#include "ulpgauge/study/verdict.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>

#include <fmt/core.h>

#include "ulpgauge/support/error.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge {
namespace {

constexpr std::array verdict_names{"proved", "refuted", "held", "undecided", "measured"};
constexpr std::array expectation_names{"held", "proved", "refuted", "any"};

template <class Enum, class Names>
Enum parse_name(std::string_view kind, std::string_view name, const Names& names) {
  const auto found = std::find(names.begin(), names.end(), name);
  if (found == names.end()) {
    throw InputError(unknown_name(kind, name, {names.begin(), names.end()}));
  }
  return static_cast<Enum>(found - names.begin());
}

/// Whether any case of any of the named claims or findings passes `test`.
template <class Item, class Test>
bool any_named(const std::vector<Item>& items, const std::vector<std::string>& names, Test test) {
  return std::any_of(items.begin(), items.end(), [&](const Item& item) {
    return std::count(names.begin(), names.end(), item.name) != 0 && test(item);
  });
}

/// Whether each of the named claims or findings passes `test` in some case.
template <class Item, class Test>
bool each_named(const std::vector<Item>& items, const std::vector<std::string>& names, Test test) {
  return std::all_of(names.begin(), names.end(),
                     [&](const std::string& name) { return any_named(items, {name}, test); });
}

Verdict verdict_on(const StatementRule& rule, const Results& results) {
  const auto is_refuted = [](const ClaimResult& c) { return c.verdict == Verdict::refuted; };
  const auto is_unproved = [](const ClaimResult& c) { return c.verdict != Verdict::proved; };
  const auto is_open = [&](const ClaimResult& c) {
    return is_unproved(c) && c.verdict != Verdict::held;
  };
  const auto is_seen = [](const Finding& f) { return f.count > 0; };
  const auto may_be_seen = [](const Finding& f) { return f.undecided > 0; };

  if (any_named(results.claims, rule.held, is_refuted) ||
      any_named(results.findings, rule.unseen, is_seen)) {
    return Verdict::refuted;
  }
  if (any_named(results.claims, rule.held, is_open) ||
      any_named(results.findings, rule.unseen, may_be_seen) ||
      !each_named(results.claims, rule.refuted, is_refuted) ||
      !each_named(results.findings, rule.seen, is_seen)) {
    return Verdict::undecided;
  }
  const bool is_proved = !rule.held.empty() && rule.unseen.empty() &&
                         !any_named(results.claims, rule.held, is_unproved);
  return is_proved ? Verdict::proved : Verdict::held;
}

} // namespace

std::string_view name_of(Verdict verdict) {
  return verdict_names.at(static_cast<std::size_t>(verdict));
}

std::string_view name_of(Expectation expectation) {
  return expectation_names.at(static_cast<std::size_t>(expectation));
}

Verdict parse_verdict(std::string_view name) {
  return parse_name<Verdict>("verdict", name, verdict_names);
}

Expectation parse_expectation(std::string_view name) {
  return parse_name<Expectation>("expectation", name, expectation_names);
}

void decide_verdict(ClaimResult& result, bool may_be_misprinted) {
  const DoubleInterval worst = result.worst ? result.worst->error : DoubleInterval();
  if (result.proved_ulps && worst.lo > *result.proved_ulps) {
    throw std::logic_error(fmt::format(
        "claim {} has a witness of {} ulps, above the bound of {} from {}: {}", quote(result.name),
        worst.lo, *result.proved_ulps, result.proved_by, result.worst->replay));
  }
  const bool is_open = !result.worst || result.unresolved > 0;
  if (!result.ulps) {
    result.verdict = is_open ? Verdict::undecided : Verdict::measured;
  } else if (worst.lo > *result.ulps) {
    result.verdict = may_be_misprinted ? Verdict::undecided : Verdict::refuted;
  } else if (result.proved_ulps && *result.proved_ulps <= *result.ulps) {
    result.verdict = Verdict::proved;
  } else if (is_open || result.exceeded > 0 || worst.hi > *result.ulps) {
    result.verdict = Verdict::undecided;
  } else {
    result.verdict = Verdict::held;
  }
}

Statement judge(const StatementRule& rule, const Results& results) {
  Statement statement = rule.statement;
  for (const auto* names : {&rule.held, &rule.refuted, &rule.seen, &rule.unseen}) {
    statement.evidence.insert(statement.evidence.end(), names->begin(), names->end());
  }
  statement.verdict = verdict_on(rule, results);
  statement.stable_branches =
      statement.verdict != Verdict::refuted &&
      any_named(results.claims, rule.held, [](const ClaimResult& c) { return c.stable_branches; });
  return statement;
}

Outcome outcome_of(const ClaimResult& claim) {
  if (claim.verdict == Verdict::undecided) {
    return Outcome::open;
  }
  if (claim.verdict == Verdict::measured || claim.expect == Expectation::any) {
    return Outcome::as_expected;
  }
  if ((claim.verdict == Verdict::refuted) != (claim.expect == Expectation::refuted)) {
    return Outcome::wrong;
  }
  const bool lacks_proof = claim.expect == Expectation::proved && claim.verdict == Verdict::held;
  return lacks_proof ? Outcome::open : Outcome::as_expected;
}

Outcome outcome_of(const Results& results) {
  Outcome worst = Outcome::as_expected;
  for (const ClaimResult& claim : results.claims) {
    worst = std::max(worst, outcome_of(claim));
  }
  return worst;
}

int exit_code(Outcome outcome) {
  constexpr std::array codes{0, 3, 1};
  return codes.at(static_cast<std::size_t>(outcome));
}

} // namespace ulpgauge
