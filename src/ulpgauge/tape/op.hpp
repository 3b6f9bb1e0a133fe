// The vocabulary of tapes. It is installed for the tracer's sake, and is not for direct use.
#pragma once

#include <cstdint>

namespace ulpgauge {

/// The ids of the operations that C++ code names; they never change. A condition is the number 1
/// where it holds and 0 where it does not.
enum class Op : std::uint8_t {
  input,    ///< Input number `index`.
  constant, ///< Literal number `index`.
  eps,      ///< Of the subject's format, whatever the instruction's own rounding.
  tiny,     ///< Likewise.
  pi,
  convert, ///< The operand itself, under this instruction's rounding.
  neg,
  abs,
  sqrt,
  sin,
  cos,
  asin,
  acos,
  ulp_base,  ///< max(tiny, 2^floor(log2 |a|)): the classic ulp of a, over eps.
  is_finite, ///< Of a rounded operand; an exact one always is.
  add,
  sub,
  mul,
  div,
  min,   ///< b < a ? b : a
  max,   ///< a < b ? b : a
  atan2, ///< Of (y, x).
  less,
  less_equal,
  equal,
  fma,
  select, ///< a != 0 ? b : c, ignoring a fault in the arm not taken.
  exp,
  exp2,
  expm1,
  log,
  log2,
  log10,
  log1p,
  cbrt,
  tan,
  atan,
  sinh,
  cosh,
  tanh,
  asinh,
  acosh,
  atanh,
  erf,
  erfc,
  floor,
  ceil,
  trunc,
  round,     ///< Halves go away from zero.
  nearbyint, ///< Halves go to the even neighbour.
  pow,
  hypot,
  fmod,
  remainder,
  copysign, ///< A real zero counts as positive.
  fdim,
  ldexp, ///< a * 2^trunc(b)
};

/// A rounded instruction's value is a floating-point number, perhaps infinite or NaN; every
/// operation, the elementary functions included, is correctly rounded. An exact instruction's
/// value is a real number, which may not exist. Exact instructions may read rounded ones, and
/// never the reverse, so one tape can hold a subject, its meaning and the error between them.
/// Every other value stands for a fixed format.
enum class Rounding : std::uint64_t { subject, wide, exact };

/// An instruction's place on its tape, and so its value.
using Node = std::uint32_t;

} // namespace ulpgauge
