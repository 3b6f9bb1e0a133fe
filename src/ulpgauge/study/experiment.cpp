#include "ulpgauge/study/experiment.hpp"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "ulpgauge/measure/error_evaluator.hpp"
#include "ulpgauge/study/audit.hpp"
#include "ulpgauge/study/drift.hpp"
#include "ulpgauge/study/explain/explain.hpp"
#include "ulpgauge/study/run_trial.hpp"

namespace ulpgauge {
namespace {

/// One sweep serves all the claims, so a negative base must be traced to its claim.
std::string place_of(const Trial& trial, const std::string& base) {
  for (std::size_t k = 0; k < trial.claims.size(); ++k) {
    if (trial.problem.criteria[k].text.base == base) {
      return trial.claims[k].place;
    }
  }
  return {};
}

/// Whether a key of [vary] changes only which inputs are tried, and not what is claimed.
bool sets_effort(const Fields::value_type& setting) {
  const std::string key = setting.first.substr(0, setting.first.find('.'));
  return key == "seed" || key == "samples" || key == "search";
}

/// Cases that agree in this have the same problem, and make the same claims.
Fields without_effort(Fields vary) {
  std::erase_if(vary, sets_effort);
  return vary;
}

/// A witness that refutes a claim in one case refutes it in all that have the same problem.
/// Otherwise each keeps its own, since that is what a study of effort compares.
void share_refutations(std::vector<ClaimResult>& claims) {
  const auto identity_of = [](const ClaimResult& claim) {
    return std::pair(claim.name, without_effort(claim.vary));
  };
  std::map<std::pair<std::string, Fields>, const ClaimResult*> refuted;
  for (const ClaimResult& claim : claims) {
    if (claim.verdict == Verdict::refuted) {
      refuted.emplace(identity_of(claim), &claim);
    }
  }
  for (ClaimResult& claim : claims) {
    const auto other = refuted.find(identity_of(claim));
    if (other != refuted.end() && claim.verdict != Verdict::refuted) {
      claim.worst = other->second->worst;
      std::ranges::copy_if(other->second->vary, std::back_inserter(claim.worst->place),
                           sets_effort);
      decide_verdict(claim);
      audit_slack(claim);
    }
  }
}

} // namespace

std::string place_of(const Experiment& experiment, const Trial& trial) {
  std::string place = experiment.provenance.file;
  for (const auto& [key, value] : trial.vary) {
    place += fmt::format(", with {} = {}", key, value);
  }
  return printable(place);
}

void add_distinct(Fields& fields, const Fields::value_type& field) {
  for (int copy = 1;; ++copy) {
    const std::string name = copy == 1 ? field.first : fmt::format("{} ({})", field.first, copy);
    const auto found = std::ranges::find(fields, name, &Fields::value_type::first);
    if (found == fields.end()) {
      fields.emplace_back(name, field.second);
      return;
    }
    if (found->second == field.second) {
      return;
    }
  }
}

Results run_experiment(const Experiment& experiment, Executor& executor,
                       const StepObserver& observer) {
  const Trial& first = experiment.trials.front();
  Results results{.title = experiment.title,
                  .description = experiment.description,
                  .kernel = first.problem.kernel.name,
                  .format = first.problem.format.name(),
                  .seed = first.seed,
                  .experiment = experiment.provenance};
  std::map<Fields, std::size_t> first_claims;
  for (const Trial& trial : experiment.trials) {
    const auto [same, is_new] =
        first_claims.emplace(without_effort(trial.vary), results.claims.size());
    try {
      const std::size_t earlier = results.claims.size();
      if (!trial.claims.empty()) {
        run_trial(trial, executor, results, is_new ? std::nullopt : std::optional(same->second));
      }
      std::ranges::move(trace_drifts(trial, std::span(results.claims).subspan(earlier), observer),
                        std::back_inserter(results.drifts));
    } catch (const NegativeBase& error) {
      throw InputError(place_of(trial, error.base), error.what());
    } catch (const InputError& error) {
      throw InputError(place_of(experiment, trial), error.what());
    }
  }
  share_refutations(results.claims);
  explain_witnesses(experiment, results);
  results.series = series_of(results);
  for (const StatementRule& rule : experiment.statements) {
    results.statements.push_back(judge(rule, results));
  }
  return results;
}

} // namespace ulpgauge
