// From a trial to its results: sweep, search, confirmation, proofs and verdicts.
#pragma once

#include <cstddef>
#include <span>

#include "ulpgauge/measure/stage.hpp"
#include "ulpgauge/study/trial.hpp"

namespace ulpgauge {

/// Appends the trial's claims and findings to `results`.
void run_trial(const Trial& trial, Executor& executor, Results& results);

/// A claim's settings and counts. It has no witness and no verdict yet.
ClaimResult summarise(const Trial& trial, std::size_t claim, const CriterionTally& tally);

/// Confirms a sample in MPFR intervals and makes it the claim's witness.
void set_witness(const Trial& trial, std::size_t claim, std::span<const Real> inputs,
                 ClaimResult& result);

} // namespace ulpgauge
