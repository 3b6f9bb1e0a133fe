// The build and the machine that a run is on.
#pragma once

#include <string>

#include "ulpgauge/study/results.hpp"

namespace ulpgauge {

std::string version();

/// Version, compiler, flags, CPU and vector target.
Fields describe_platform();

/// Throws InputError unless this thread's arithmetic is IEEE 754's, rounded to nearest after every
/// operation, and MPFR rounds as directed. Nothing can be certified otherwise. It tries the
/// operations themselves, since the modes that the C library reports are not all that there are.
void probe_arithmetic();

/// Makes this thread round to nearest, keep subnormals and trap nothing, gives MPFR its default
/// exponent range, and then probes. A thread that this one starts later has the same settings: it
/// inherits the processor's modes, and MPFR's range starts at the default in each thread.
void require_sound_arithmetic();

} // namespace ulpgauge
