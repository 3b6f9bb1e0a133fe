// The one rule by which evidence becomes a verdict.
#pragma once

#include "ulpgauge/study/results.hpp"

namespace ulpgauge {

/// Sets the verdict from the witness, the counts and any proof. Throws std::logic_error if the
/// witness is above the proved bound, since one of the two is then wrong.
void decide_verdict(ClaimResult& result);

} // namespace ulpgauge
