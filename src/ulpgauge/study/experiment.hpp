// An experiment: trials, and the statements that rest on their claims.
#pragma once

#include <string>
#include <vector>

#include "ulpgauge/measure/stage.hpp"
#include "ulpgauge/study/trial.hpp"

namespace ulpgauge {

/// The evidence that a statement needs in order to stand, by the names of claims and findings.
struct StatementRule {
  Statement statement;
  /// Refuted in no case.
  std::vector<std::string> held;
  /// Refuted in some case.
  std::vector<std::string> refuted;
  /// Met by some sample.
  std::vector<std::string> seen;
  /// Met by none.
  std::vector<std::string> unseen;
};

struct Experiment {
  std::string title;
  std::string description;
  /// One for each case of [vary], with the last key changing fastest. Never empty.
  std::vector<Trial> trials;
  std::vector<StatementRule> statements;
  Provenance provenance;
};

/// Everything but the results' `run`.
Results run_experiment(const Experiment& experiment, Executor& executor);

/// `refuted` where the evidence contradicts it, and `undecided` where evidence is only lacking.
/// `proved` needs every claim of `held`, and at least one, to be proved, and no `unseen`.
Statement judge(const StatementRule& rule, const Results& results);

/// A plot for each claim and finding of a study, against the last key that it varies.
std::vector<Series> series_of(const Results& results);

/// The worst outcome of any claim.
Outcome outcome_of(const Results& results);

} // namespace ulpgauge
