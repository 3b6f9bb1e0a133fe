// Not written yet.
#include "ulpgauge/catalog/catalog.hpp"

namespace ulpgauge {

std::vector<Kernel> build_variant_kernels() { return {}; }

} // namespace ulpgauge
