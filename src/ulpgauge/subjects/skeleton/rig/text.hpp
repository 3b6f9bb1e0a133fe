#pragma once

#include <string>

#include "ulpgauge/subjects/skeleton/rig/summary.hpp"

namespace ulpgauge {

/// A rig's worst nodes, slots and vertices and their safe tolerances, as plain text that ends with
/// a newline. Errors and bounds are rounded up.
std::string rig_text(const std::string& file, const rig::Summary& summary);

} // namespace ulpgauge
