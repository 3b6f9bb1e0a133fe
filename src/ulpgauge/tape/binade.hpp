// `binade_of` of kernels/rotations/accurate.hpp for the tracer. Include it to trace those kernels.
#pragma once

#include "ulpgauge/tape/tracer.hpp"

namespace ulpgauge {

template <Rounding R> BasicTraced<R> binade_of(BasicTraced<R> x) {
  return BasicTraced<R>::of(TraceScope::builder().apply(Op::ulp_base, R, x.node()));
}

} // namespace ulpgauge
