// Not written yet.
#include "ulpgauge/measure/trajectory/kernels.hpp"

namespace ulpgauge {

std::vector<Kernel> trajectory_kernels() { return {}; }

} // namespace ulpgauge
