// The terms of the first-order error, as products of a tape's own subexpressions. Each rounding
// adds its value times its slope, and along any one path to the output that is such a product.
#pragma once

#include "ulpgauge/model/signature.hpp"
#include "ulpgauge/study/finder/terms.hpp"

namespace ulpgauge::finder {

struct TapeTerms {
  std::vector<Size> sizes;
  /// The shortest first. Constants are left out.
  std::vector<Monomial> monomials;
};

/// Those that can be written in a few dozen characters. `output_text` names the output.
TapeTerms tape_terms(const Tape& tape, const Signature& kernel, const Format& format,
                     std::size_t output, const std::string& output_text);

} // namespace ulpgauge::finder
