#include <algorithm>

#include "ulpgauge/study/check/check.hpp"
#include "ulpgauge/study/proofs.hpp"

namespace ulpgauge::check {
namespace {

/// A constant that is more than this many times what is needed would hide real faults.
constexpr double useful_slack = 4;

std::optional<Proof> proof_for(const Kernel& kernel, const Request& request,
                               const std::vector<DoubleInterval>& box) {
  Problem problem{.kernel = kernel, .format = request.format, .domain = {.box = box}};
  problem.criteria.push_back(compile_criterion(kernel, request.criterion));
  return best_proof(problem, 0);
}

} // namespace

std::optional<TableProof> find_table_proof(const Request& request, const Result& result) {
  const ClaimResult& claim = result.claim;
  if (!claim.worst || claim.verdict == Verdict::refuted ||
      request.conventions.has(ConventionKind::degrees)) {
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
  TableProof proved{*proof, {kernel.name}};
  for (const Kernel& other : request.catalog) {
    if (proof->by == "coq" && other.name != kernel.name && other.is_on_tapes() &&
        other.reference.tape() == kernel.reference.tape()) {
      const auto also = proof_for(other, request, result.box);
      if (also && also->ulps <= proof->ulps) {
        proved.kernels.push_back(other.name);
      }
    }
  }
  return proved;
}

} // namespace ulpgauge::check
