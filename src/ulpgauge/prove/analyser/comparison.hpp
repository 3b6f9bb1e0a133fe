// Comparisons of ranges.
#pragma once

#include "ulpgauge/number/double_interval.hpp"
#include "ulpgauge/tape/op.hpp"

namespace ulpgauge::analyser {

/// The values that `less`, `less_equal` or `equal` may take on these ranges: 0, 1 or both.
inline DoubleInterval comparison(Op op, DoubleInterval a, DoubleInterval b) {
  const auto truth = [](bool always, bool never) {
    return DoubleInterval{always ? 1.0 : 0.0, never ? 0.0 : 1.0};
  };
  switch (op) {
  case Op::less: return truth(a.hi < b.lo, a.lo >= b.hi);
  case Op::less_equal: return truth(a.hi <= b.lo, a.lo > b.hi);
  case Op::equal: return truth(a.hi == b.lo && a.lo == b.hi, a.hi < b.lo || b.hi < a.lo);
  default: return truth(false, false);
  }
}

} // namespace ulpgauge::analyser
