// The last step of the vector tier: from the balls of a criterion's terms to bounds on its error.
#pragma once

#include "ulpgauge/measure/fast_filter.hpp"
#include "ulpgauge/measure/program.hpp"
#include "ulpgauge/reference/vector/lane_machine.hpp"

namespace ulpgauge {

/// The error is scale * max(|deviation| / unit), over the terms. Nothing is said of a lane where a
/// required node is void.
struct Quotients : Program::Test {
  /// A power of two, at least 1.
  double scale = 1;
};

/// Sound through underflow and overflow.
void bound_quotients(const Quotients& quotients, const lanes::LaneMachine& machine,
                     LaneBounds& bounds);

/// With one division in all, where the other has one for each term. It ignores `watched`, and holds
/// only if it raises no RangeFlags.
void bound_quotients_quickly(const Quotients& quotients, const lanes::LaneMachine& machine,
                             LaneBounds& bounds);

} // namespace ulpgauge
