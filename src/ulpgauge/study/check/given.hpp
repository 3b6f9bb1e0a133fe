// Someone else's outputs as a subject, so that they are measured just as our own are.
#pragma once

#include "ulpgauge/model/kernel.hpp"
#include "ulpgauge/study/check/conventions.hpp"

namespace ulpgauge::check {

/// The format of the kernel's outputs: the wide one for a kernel that returns bases.
Format output_format(const Kernel& kernel, const Format& format);

/// `kernel` with one more input for each output, and a subject that only passes those on. Its rows
/// must be rearranged already; its meaning takes care of the other conventions.
Kernel with_given_outputs(const Kernel& kernel, const Conventions& conventions);

} // namespace ulpgauge::check
