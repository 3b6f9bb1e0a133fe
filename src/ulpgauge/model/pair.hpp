// Two kernels of one meaning, behind one signature.
#pragma once

#include "ulpgauge/model/wiring.hpp"

namespace ulpgauge {

/// `second` with the signature of `first`, for a problem in `format`. It still computes in
/// `own_format`, and keeps its name, meaning, precondition and termination. Throws InputError if it
/// cannot take every input of `first` without rounding it.
Kernel alternative_to(const Kernel& first, const Format& format, const Kernel& second,
                      const Format& own_format, const Wiring& wiring);

/// For two kernels with one signature: gives both the preconditions and terminations of both.
void share_conditions(Kernel& first, Kernel& second);

/// Its outputs are those of `first` and then those of `second`. If both are tapes, their
/// differences follow, by which a search can aim. The reference of each block is that of `first`.
Kernel side_by_side(const Kernel& first, const Kernel& second, const Format& format);

/// From the inputs to each output of `first` less that of `second`, under the rounding given.
Tape difference_of(const Kernel& first, const Kernel& second, Rounding rounding);

} // namespace ulpgauge
