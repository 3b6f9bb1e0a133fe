// Not written yet.
#include "ulpgauge/catalog/catalog.hpp"

namespace ulpgauge {

std::vector<Kernel> rotation_kernels() { return {}; }

} // namespace ulpgauge
