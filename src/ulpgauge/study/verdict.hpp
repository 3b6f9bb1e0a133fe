// The rules by which evidence becomes a verdict, an outcome and an exit code.
#pragma once

#include "ulpgauge/study/results.hpp"

namespace ulpgauge {

/// Sets the verdict from the witness, the counts and any proof. Throws std::logic_error if the
/// witness is above the proved bound, since one of the two is then wrong.
/// `may_be_misprinted` says that a table's lack of digits could explain every failing row, which
/// makes a refutation undecided.
void decide_verdict(ClaimResult& result, bool may_be_misprinted = false);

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

/// `refuted` where the evidence contradicts it, and `undecided` where evidence is only lacking.
/// `proved` needs every claim of `held`, and at least one, to be proved, and no `unseen`.
Statement judge(const StatementRule& rule, const Results& results);

} // namespace ulpgauge
