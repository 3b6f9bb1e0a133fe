#pragma once

#include <memory>
#include <span>

#include "ulpgauge/measure/fast_filter.hpp"

namespace ulpgauge {

/// For formats of up to 128 bits that lanes cannot compute in. MPFR runs the subject, and balls
/// with a third word do the rest. Null unless the kernel is on tapes and those words are enough.
std::unique_ptr<FastFilter> make_wide_filter(const Kernel& kernel, const Format& format,
                                             std::span<const Criterion> criteria);

} // namespace ulpgauge
