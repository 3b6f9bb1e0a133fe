// The commonest cases of Interval's arithmetic, written over an earlier result. Boost.Interval
// copies each end several times, which costs as much as the arithmetic.
//
// Each function gives `result` the value that the operator would, or gives false and leaves it
// alone. `result` must be neither operand.
#pragma once

#include "ulpgauge/number/interval.hpp"

namespace ulpgauge::in_place {

bool assign(Interval& result, const Real& point);
bool negate(Interval& result, const Interval& a);
bool abs(Interval& result, const Interval& a);
bool add(Interval& result, const Interval& a, const Interval& b);
bool subtract(Interval& result, const Interval& a, const Interval& b);
bool multiply(Interval& result, const Interval& a, const Interval& b);
bool divide(Interval& result, const Interval& a, const Interval& b);

} // namespace ulpgauge::in_place
