#include "ulpgauge/measure/tally.hpp"

namespace ulpgauge {

void merge(Tally& into, const Tally& other) {
  into.resize(std::max(into.size(), other.size()));
  for (std::size_t k = 0; k < other.size(); ++k) {
    CriterionTally& sum = into[k];
    const CriterionTally& part = other[k];
    sum.counted += part.counted;
    sum.excluded += part.excluded;
    sum.unresolved += part.unresolved;
    sum.exceeded += part.exceeded;
    for (const auto& [bin, count] : part.histogram) {
      sum.histogram[bin] += count;
    }
    if (part.worst && (!sum.worst || part.worst->beats(*sum.worst))) {
      sum.worst = part.worst;
    }
  }
}

} // namespace ulpgauge
