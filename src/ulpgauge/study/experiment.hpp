// An experiment: trials, and the statements that rest on their claims.
#pragma once

#include <string>
#include <vector>

#include "ulpgauge/measure/stage.hpp"
#include "ulpgauge/study/trial.hpp"
#include "ulpgauge/study/verdict.hpp"

namespace ulpgauge {

struct Experiment {
  std::string title;
  std::string description;
  /// One for each case of [vary], with the last key changing fastest. Never empty.
  std::vector<Trial> trials;
  std::vector<StatementRule> statements;
  Provenance provenance;
};

/// "e.toml", or in a study "e.toml, with steps = 1000".
std::string place_of(const Experiment& experiment, const Trial& trial);

/// Adds a field unless it is there. If its name has another value already, it becomes "NAME (2)".
void add_distinct(Fields& fields, const Fields::value_type& field);

/// Is told now and then how far a drift curve has come. The last call has `step` equal to `steps`.
using StepObserver = std::function<void(std::uint64_t step, std::uint64_t steps)>;

/// Everything but the results' `run`.
Results run_experiment(const Experiment& experiment, Executor& executor,
                       const StepObserver& observer = {});

/// A plot for each claim and finding of a study, against the last key that it varies.
std::vector<Series> series_of(const Results& results);

} // namespace ulpgauge
