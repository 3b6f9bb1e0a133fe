#include <algorithm>

#include "ulpgauge/study/check/check.hpp"
#include "ulpgauge/study/kernels.hpp"
#include "ulpgauge/study/proofs.hpp"

namespace ulpgauge::check {
namespace {

/// A constant that is more than this many times what is needed would hide real faults.
constexpr double useful_slack = 4;

std::optional<Proof> proof_for(const Kernel& kernel, const Request& request,
                               const std::vector<Range>& box) {
  Problem problem{.kernel = kernel, .format = request.format, .domain = {.box = box}};
  problem.criteria.push_back(compile_criterion(kernel, request.criterion));
  return best_proof(problem, 0);
}

} // namespace

std::optional<Cover> find_cover(const Request& request, const Result& result) {
  const ClaimResult& claim = result.claim;
  if (!claim.worst || claim.verdict == Verdict::refuted ||
      request.conventions.has(Habit::degrees)) {
    return std::nullopt;
  }
  const double seen = claim.worst->error.hi;
  const Kernel& kernel = *request.kernel;
  const auto proof = proof_for(kernel, request, result.box);
  // A row above the bound shows that the table's arithmetic is not the one that was proved.
  if (!proof || proof->ulps < seen ||
      proof->ulps > useful_slack * std::max(seen, claim.ulps.value_or(1))) {
    return std::nullopt;
  }
  Cover cover{*proof, {kernel.name}};
  for (const Kernel& other : all_kernels()) {
    if (proof->by == "coq" && other.name != kernel.name && other.meaning == kernel.meaning) {
      const auto also = proof_for(other, request, result.box);
      if (also && also->ulps <= proof->ulps) {
        cover.kernels.push_back(other.name);
      }
    }
  }
  return cover;
}

} // namespace ulpgauge::check
