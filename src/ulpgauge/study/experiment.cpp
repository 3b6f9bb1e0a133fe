#include "ulpgauge/study/experiment.hpp"

#include "ulpgauge/study/run_trial.hpp"

namespace ulpgauge {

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

} // namespace ulpgauge
