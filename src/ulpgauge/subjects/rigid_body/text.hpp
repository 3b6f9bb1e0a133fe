// What `trajectory` prints for a reader. Each text ends with a newline.
#pragma once

#include <string>

#include "ulpgauge/subjects/rigid_body/log_judge.hpp"

namespace ulpgauge::report {

std::string describe(const trajectory::History& history);
std::string describe(const trajectory::LogSummary& summary);

/// From where a run is undecided, and what would decide it. `unit` is "step" or "row".
std::string describe(const trajectory::Loss& loss, const std::string& unit);

} // namespace ulpgauge::report
