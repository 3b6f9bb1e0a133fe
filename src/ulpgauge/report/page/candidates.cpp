#include "ulpgauge/report/page/candidates.hpp"

#include <algorithm>

#include "ulpgauge/report/escape.hpp"

namespace ulpgauge::report {

std::map<KernelKey, std::vector<Candidate>> candidates_in(const std::vector<Chapter>& chapters) {
  std::map<KernelKey, std::vector<Candidate>> kernels;
  for (const Chapter& chapter : chapters) {
    for (const Topic& topic : chapter.topics) {
      Cases sound = topic.cases;
      std::erase_if(sound, [&](const auto* claim) { return is_faulty(*claim, topic.catalog); });
      for (const Cases& cases : by_subject(sound)) {
        const ClaimResult& claim = *cases.front();
        kernels[{claim.kernel, built_in_kernel(claim, topic.catalog) != nullptr}].push_back(
            {{topic.anchor, chapter.anchor == slug(claim.kernel), cases}, &chapter, &topic});
      }
    }
  }
  const auto order = [](const Candidate& candidate) {
    const Format format =
        format_of(candidate.worst()).value_or(Format::mpfr(Format::max_precision));
    return std::pair(format.emulated, format.precision);
  };
  for (auto& [kernel, candidates] : kernels) {
    std::stable_sort(candidates.begin(), candidates.end(),
                     [&](const auto& a, const auto& b) { return order(a) < order(b); });
  }
  return kernels;
}

} // namespace ulpgauge::report
