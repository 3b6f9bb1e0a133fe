// What `rig` prints and writes (docs/rigs.md).
#pragma once

#include <string>

#include "ulpgauge/subjects/skeleton/rig/summary.hpp"

namespace ulpgauge::rig {

/// The worst nodes, slots and vertices and their safe tolerances. Errors and bounds are rounded up.
std::string rig_text(const std::string& file, const Summary& summary);
std::string rig_json(const std::string& file, const Summary& summary);

/// The claims of every section that is not empty. `command` gauges the same poses again.
Results rig_results(const std::string& file, const Summary& summary, const std::string& command);

} // namespace ulpgauge::rig
