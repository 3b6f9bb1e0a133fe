#pragma once

#include <string>

#include "ulpgauge/study/pair/pair.hpp"

namespace ulpgauge::report {

/// What `compare A B` prints, down to the tolerance. It ends with a newline.
std::string pair_text(const pair::Result& result);

} // namespace ulpgauge::report
