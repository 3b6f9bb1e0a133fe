#pragma once

#include <optional>

#include "ulpgauge/measure/stage.hpp"
#include "ulpgauge/study/trial.hpp"

namespace ulpgauge {

/// Fills in what `result` says of flips (measure/flips.hpp). It has its verdict, which stays, and
/// its witness is `worst`. If that flips, or if the claim leaves flips out, the claim is measured
/// the other way too: with the same sweep, and a quarter of the search.
void account_for_flips(const Trial& trial, std::size_t claim, const std::optional<Candidate>& worst,
                       Executor& executor, ClaimResult& result);

} // namespace ulpgauge
