#include "ulpgauge/study/witness.hpp"

#include "ulpgauge/model/column_formats.hpp"
#include "ulpgauge/number/numeral.hpp"
#include "ulpgauge/support/map_vector.hpp"

namespace ulpgauge {

std::vector<Real> inputs_of(const Witness& witness, const Problem& problem) {
  // A count is exact, and written in decimal.
  const Format widest = widest_format(
      std::array{widest_format(problem.kernel.inputs, problem.format), Format::binary64()});
  return map_vector(witness.inputs,
                    [&](const auto& field) { return parse_number(field.second, widest).value(); });
}

} // namespace ulpgauge
