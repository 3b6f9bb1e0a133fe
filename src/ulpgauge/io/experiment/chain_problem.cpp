// Not written yet.
#include "ulpgauge/io/experiment/readers.hpp"

namespace ulpgauge {

bool read_chain_problem(const CaseSource&, Trial&) { return false; }

} // namespace ulpgauge
