#include "ulpgauge/study/run_trial.hpp"

#include <stdexcept>

#include "ulpgauge/measure/error_evaluator.hpp"
#include "ulpgauge/measure/sampler.hpp"
#include "ulpgauge/measure/search.hpp"
#include "ulpgauge/measure/sweep.hpp"
#include "ulpgauge/number/double_interval.hpp"
#include "ulpgauge/number/magnitude.hpp"
#include "ulpgauge/number/numeral.hpp"
#include "ulpgauge/study/audit.hpp"
#include "ulpgauge/study/experiment.hpp"
#include "ulpgauge/study/proofs.hpp"
#include "ulpgauge/support/error.hpp"

namespace ulpgauge {
namespace {

/// Covers the bin, although its ends are known only to within rounding.
DoubleInterval ends_of(Bin bin) {
  if (bin == infinite_bin) {
    return {infinity, infinity};
  }
  return {bound_below(start_of_bin(bin), 3), bound_above(start_of_bin(bin + 1), 3)};
}

std::vector<Quantile> quantiles_of(const CriterionTally& tally) {
  std::vector<Quantile> quantiles;
  for (const std::uint64_t tail : {2U, 10U, 100U, 1000U, 10'000U}) {
    std::uint64_t seen = 0;
    for (const auto& [bin, count] : tally.histogram) {
      seen += count;
      if (seen >= tally.counted - tally.counted / tail) {
        quantiles.push_back(
            {static_cast<double>(tail - 1) / static_cast<double>(tail), ends_of(bin)});
        break;
      }
    }
  }
  return quantiles;
}

Fields in_hex(const Kernel& kernel, std::span<const Real> inputs) {
  Fields fields;
  for (const Group& group : kernel.inputs) {
    for (const std::string& column : group.columns) {
      const Real& value = inputs[fields.size()];
      fields.emplace_back(column, group.role == Role::count ? to_decimal(value, Format::binary64())
                                                            : to_hex(value));
    }
  }
  return fields;
}

Finding count_finding(const Trial& trial, std::size_t index, const CriterionTally& tally) {
  const Claim& claim = trial.claims[index];
  Finding finding{
      claim.name,    claim.note,     trial.problem.criteria[index].text.error, trial.vary,
      trial.samples, tally.exceeded, tally.excluded + tally.unresolved};
  if (tally.exceeded > 0 && tally.worst) {
    finding.example =
        in_hex(trial.problem.kernel, Sampler(trial.problem).inputs(tally.worst->point));
  }
  return finding;
}

ClaimResult finish_claim(const Trial& trial, std::size_t index, const CriterionTally& tally,
                         Executor& executor) {
  ClaimResult result = summarise(trial, index, tally);
  std::optional<Candidate> worst = tally.worst;
  bool is_searched = false;
  if (trial.search_evaluations > 0) {
    result.search_evaluations = trial.search_evaluations;
    const CriterionTally tried =
        search(trial.problem, index, trial.seed, trial.search_evaluations, worst, executor);
    const std::optional<Candidate>& found = tried.worst;
    result.unresolved += tried.unresolved;
    is_searched = found && (!worst || (found->rank >= worst->rank && found->point != worst->point));
    worst = is_searched ? found : worst;
  }
  if (worst) {
    set_witness(trial, index, Sampler(trial.problem).inputs(worst->point), result);
    if (result.worst) {
      result.worst->found_by = is_searched ? "search" : "sweep";
    }
  }
  if (const auto proof = best_proof(trial.problem, index)) {
    result.proved_ulps = proof->ulps;
    result.proved_by = proof->by;
    result.proof_detail = proof->detail;
  }
  decide_verdict(result);
  if (trial.claims[index].audit) {
    result.audit = audit_claim(trial, index, result, executor);
  }
  return result;
}

/// One sweep serves all the claims, so a negative base must be traced to its claim.
std::string place_of(const Trial& trial, const std::string& base) {
  for (std::size_t k = 0; k < trial.claims.size(); ++k) {
    if (trial.problem.criteria[k].text.base == base) {
      return trial.claims[k].place;
    }
  }
  return {};
}

} // namespace

void run_trial(const Trial& trial, Executor& executor, Results& results) try {
  Tally tally = executor.run(sweep_stage(trial.problem, trial.seed, trial.samples));
  tally.resize(trial.claims.size());
  for (std::size_t k = 0; k < trial.claims.size(); ++k) {
    if (trial.claims[k].is_finding) {
      results.findings.push_back(count_finding(trial, k, tally[k]));
    } else {
      results.claims.push_back(finish_claim(trial, k, tally[k], executor));
    }
  }
} catch (const NegativeBase& error) {
  throw InputError(place_of(trial, error.base), error.what());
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

ClaimResult summarise(const Trial& trial, std::size_t claim, const CriterionTally& tally) {
  const CriterionText& text = trial.problem.criteria[claim].text;
  ClaimResult result{.name = trial.claims[claim].name,
                     .note = trial.claims[claim].note,
                     .kernel = trial.problem.kernel.name,
                     .format = trial.problem.format.name(),
                     .vary = trial.vary,
                     .base = text.base,
                     .error = text.error,
                     .outputs = text.outputs,
                     .unit = trial.claims[claim].unit,
                     .ulps = text.limit,
                     .abs = text.abs,
                     .rel = text.rel,
                     .expect = trial.claims[claim].expect,
                     .samples = tally.counted + tally.excluded + tally.unresolved,
                     .excluded = tally.excluded,
                     .unresolved = tally.unresolved,
                     .exceeded = tally.exceeded,
                     .quantiles = quantiles_of(tally)};
  for (const auto& [bin, count] : tally.histogram) {
    result.histogram.push_back({ends_of(bin), count});
  }
  return result;
}

void set_witness(const Trial& trial, std::size_t claim, std::span<const Real> inputs,
                 ClaimResult& result) {
  const Problem& problem = trial.problem;
  const auto criterion = std::span(problem.criteria).subspan(claim, 1);
  const SampleError error =
      ErrorEvaluator(problem.kernel, problem.format, criterion).confirm(inputs, 0);
  if (error.status == SampleStatus::excluded) {
    throw std::logic_error("a fast filter counted a sample that has no exact value");
  }
  Witness witness{.error = {error.lo, error.hi},
                  .output = criterion[0].terms[error.term].label,
                  .inputs = in_hex(problem.kernel, inputs)};
  witness.replay = replay_command(trial.replay, result, witness.inputs);
  if (trial.describe) {
    trial.describe(inputs, witness);
  }
  result.worst = std::move(witness);
}

} // namespace ulpgauge
