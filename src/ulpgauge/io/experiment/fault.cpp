// Not written yet.
#include "ulpgauge/io/experiment/readers.hpp"

namespace ulpgauge {

void read_fault(const CaseSource&, Trial&) {}

} // namespace ulpgauge
