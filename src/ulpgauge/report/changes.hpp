#pragma once

#include <string>

#include "ulpgauge/study/compare.hpp"

namespace ulpgauge {

/// One line of plain text, with no newline.
std::string describe(const Change& change);

} // namespace ulpgauge
