// Not written yet.
#include "ulpgauge/prove/goal.hpp"

namespace ulpgauge {

std::optional<Proof> prove_by_analyser(const Goal&) { return {}; }

} // namespace ulpgauge
