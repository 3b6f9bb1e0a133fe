// Someone else's outputs as a subject, so that they are measured just as our own are.
#pragma once

#include "ulpgauge/model/kernel.hpp"
#include "ulpgauge/study/check/conventions.hpp"

namespace ulpgauge::check {

/// `kernel` with one more input for each output, and a subject that only passes those on. Its rows
/// must be rearranged already; its meaning takes care of the other conventions.
Kernel with_given_outputs(const Kernel& kernel, const Format& format,
                          const Conventions& conventions);

/// The running error of `kernel` itself, in the table's units, for the kernel `given` that
/// `with_given_outputs` made of it.
Tape given_running_error(Kernel kernel, const Kernel& given, Conventions conventions);

} // namespace ulpgauge::check
