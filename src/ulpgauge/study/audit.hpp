// An audit asks whether a claim's tolerance is too large.
#pragma once

#include <cstddef>
#include <vector>

#include "ulpgauge/measure/stage.hpp"
#include "ulpgauge/study/trial.hpp"

namespace ulpgauge {

/// Which faults of the subject the claim catches. It must have a limit.
std::vector<Audit::Fault> audit_faults(const Trial& trial, std::size_t claim, Executor& executor);

/// Sets the slack from the histogram and the witness, if the claim has an audit and a witness.
void audit_slack(ClaimResult& result);

} // namespace ulpgauge
