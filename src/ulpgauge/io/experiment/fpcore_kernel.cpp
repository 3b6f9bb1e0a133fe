// Not written yet.
#include "ulpgauge/io/experiment/readers.hpp"

namespace ulpgauge {

std::optional<Kernel> read_fpcore_kernel(const CaseSource&, Trial&) { return {}; }

} // namespace ulpgauge
