#include "ulpgauge/study/experiment.hpp"

#include <algorithm>

#include "ulpgauge/study/run_trial.hpp"

namespace ulpgauge {
namespace {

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

Statement judge(const StatementRule& rule, const Results& results) {
  Statement statement = rule.statement;
  for (const auto* names : {&rule.held, &rule.refuted, &rule.seen, &rule.unseen}) {
    statement.evidence.insert(statement.evidence.end(), names->begin(), names->end());
  }
  statement.verdict = verdict_on(rule, results);
  return statement;
}

Results run_experiment(const Experiment& experiment, Executor& executor) {
  const Trial& first = experiment.trials.front();
  Results results{.title = experiment.title,
                  .description = experiment.description,
                  .kernel = first.problem.kernel.name,
                  .format = first.problem.format.name(),
                  .seed = first.seed,
                  .experiment = experiment.provenance};
  for (const Trial& trial : experiment.trials) {
    run_trial(trial, executor, results);
  }
  results.series = series_of(results);
  for (const StatementRule& rule : experiment.statements) {
    results.statements.push_back(judge(rule, results));
  }
  return results;
}

Outcome outcome_of(const Results& results) {
  Outcome worst = Outcome::as_expected;
  for (const ClaimResult& claim : results.claims) {
    worst = std::max(worst, outcome_of(claim));
  }
  return worst;
}

} // namespace ulpgauge
