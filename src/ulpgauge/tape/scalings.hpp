#pragma once

#include "ulpgauge/tape/tape.hpp"

namespace ulpgauge {

/// The same values, but for underflow, overflow and the sign of zero, with signs and constant
/// powers of two taken out of sums, products and quotients. Operations that must round alike, as x
/// * x and (-2 * x) * x do, are then one instruction, whose slope says how far their errors cancel.
Tape with_scalings_outside(const Tape& tape);

} // namespace ulpgauge
