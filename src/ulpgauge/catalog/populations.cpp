// Not written yet.
#include "ulpgauge/catalog/populations.hpp"

namespace ulpgauge {

std::vector<std::string> describe_populations(const Kernel&) { return {}; }

} // namespace ulpgauge
