// The box that a kernel's precondition puts around its inputs.
#pragma once

#include <string>
#include <vector>

#include "ulpgauge/model/kernel.hpp"

namespace ulpgauge {

/// The least and the greatest number of a format that an input may be. An end may be infinite.
struct AllowedRange {
  Real lo = -infinity;
  Real hi = infinity;

  /// Rounded outward, for a proof.
  [[nodiscard]] DoubleInterval hull() const {
    return {lo.to_double(MPFR_RNDD), hi.to_double(MPFR_RNDU)};
  }
  /// Why no sample of `column` can be drawn from it; empty if one can.
  [[nodiscard]] std::string obstacle(const std::string& column, const Format& format) const;
};

struct AllowedBox {
  /// One for each input column.
  std::vector<AllowedRange> ranges;
  /// Whether every point of the box meets the precondition.
  bool is_whole = true;
};

/// Contains every input of `format` that meets the precondition, if there is one. It comes from the
/// conjuncts that compare an input with a constant, or limit its absolute value.
AllowedBox allowed_box(const Signature& kernel, const Format& format);

/// Whether the inputs certainly meet the precondition, or there is none.
bool meets_precondition(const Signature& kernel, const Format& format,
                        std::span<const Real> inputs);

} // namespace ulpgauge
