#pragma once

#include <string>

#include "ulpgauge/study/results.hpp"

namespace ulpgauge {

/// An experiment's verdicts, findings and statements as plain text that ends with a newline. A
/// claim with many cases takes one row. A wrong outcome gets its replay command, and an open one
/// what would decide it.
std::string verdict_table(const Results& results);

} // namespace ulpgauge
