#pragma once

#include <string>

#include "ulpgauge/subjects/skeleton/rig/summary.hpp"

namespace ulpgauge {

/// What `ulpgauge rig --json` prints; docs/rigs.md gives the fields.
std::string rig_json(const std::string& file, const rig::Summary& summary);

} // namespace ulpgauge
