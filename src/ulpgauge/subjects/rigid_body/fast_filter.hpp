#pragma once

#include "ulpgauge/measure/fast_filter.hpp"

namespace ulpgauge::trajectory {

/// For a kernel that has the inputs and the reference of `propagate`.
std::unique_ptr<FastFilter> make_fast_filter(const Kernel& kernel, const Format& format,
                                             std::span<const Criterion> criteria);

} // namespace ulpgauge::trajectory
