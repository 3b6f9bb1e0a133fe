// Not written yet.
#include "ulpgauge/io/experiment/readers.hpp"
#include "ulpgauge/support/error.hpp"

namespace ulpgauge {

void read_inputs(const CaseSource&, Trial&) { throw InputError("not written yet"); }

} // namespace ulpgauge
