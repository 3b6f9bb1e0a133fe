// The build and the machine that a run is on.
#pragma once

#include <string>

#include "ulpgauge/study/results.hpp"

namespace ulpgauge {

std::string version();

/// Version, compiler, flags, CPU and vector target.
Fields describe_platform();

/// Throws InputError unless this thread rounds to nearest, keeps subnormals and does not fuse
/// multiply-adds, and MPFR rounds as directed. Nothing can be certified otherwise.
void require_sound_arithmetic();

} // namespace ulpgauge
