#pragma once

#include "ulpgauge/number/double_interval.hpp"
#include "ulpgauge/number/interval.hpp"

namespace ulpgauge {

/// The narrowest interval of doubles that contains x. Both ends are NaN if x has no value.
inline DoubleInterval round_outward(const Interval& x) {
  return {x.lower().to_double(MPFR_RNDD), x.upper().to_double(MPFR_RNDU)};
}

} // namespace ulpgauge
