// The value that each node of a tape would have if nothing rounded.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "ulpgauge/number/real.hpp"
#include "ulpgauge/tape/tape.hpp"

namespace ulpgauge::explain {

/// Best effort. Where intervals cannot tell a value from 0 or from a short number, as that of a
/// normalised vector's length, it is taken to be that number.
struct RealValues {
  /// `tape` has one output, which is found to `bits` bits.
  RealValues(const Tape& tape, const Format& format, std::span<const Real> inputs, int bits);

  /// NaN where there is none.
  std::vector<Real> values;
  /// A format in which rounding is negligible beside the error of any node, and nothing overflows.
  Format fine;
};

/// An operation in such a format, in a tape whose subject has `format`.
Real apply_finely(Op op, const Format& fine, const Format& format, const Real& a, const Real& b,
                  const Real& c);

/// Goes from `node` to its last operand that meets `has`, for as long as there is one. Of a select
/// it reads only the arm that `values` take.
template <class Has>
Node origin_of(const Tape& tape, std::span<const Real> values, Node node, Has has) {
  for (;;) {
    const auto [op, rounding, operands, index] = tape.code[node];
    std::optional<Node> next;
    for (std::size_t k = 0; k < arity(op); ++k) {
      const bool is_read = op != Op::select || k == (values[operands[0]].is_zero() ? 2U : 1U);
      next = is_read && has(operands[k], node) ? operands[k] : next;
    }
    if (!next) {
      return node;
    }
    node = *next;
  }
}

} // namespace ulpgauge::explain
