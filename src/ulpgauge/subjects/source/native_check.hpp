// A lifted tape is trusted only after it has matched machine code made from the same IR.
#pragma once

#include <memory>

#include "ulpgauge/subjects/request.hpp"
#include "ulpgauge/subjects/source/lift.hpp"
#include "ulpgauge/subjects/source/native.hpp"

namespace ulpgauge::source {

/// Compares the tape with `program` on ordinary and hard inputs, bit for bit but for which NaN an
/// output is, and gives the means to compare them on others. Inputs on which the function does not
/// end within its limits are passed over. Throws std::logic_error, with the input, at a difference.
TapeCheck check_tape(const Lifted& lifted, std::shared_ptr<const NativeProgram> program);

} // namespace ulpgauge::source
