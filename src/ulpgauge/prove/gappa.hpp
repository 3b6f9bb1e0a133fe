#pragma once

#include <span>
#include <string>

#include "ulpgauge/model/kernel.hpp"
#include "ulpgauge/number/double_interval.hpp"

namespace ulpgauge {

/// A script that asks Gappa for each output's absolute error over `box`, which has a range for
/// each input. Gappa has no branches, so a select, min or max is replaced by the arm that the box
/// decides on. Throws InputError where it decides on none, and for an unbounded input, an
/// operation or a format that Gappa lacks, a loop that may not end, or a kernel that has no tape.
std::string gappa_script(const Kernel& kernel, const Format& format,
                         std::span<const DoubleInterval> box);

} // namespace ulpgauge
