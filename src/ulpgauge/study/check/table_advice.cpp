#include <algorithm>
#include <cmath>

#include "ulpgauge/study/check/check.hpp"
#include "ulpgauge/study/proofs.hpp"

namespace ulpgauge::check {
namespace {

/// A constant that is more than this many times what is needed would hide real faults.
constexpr double useful_slack = 4;
/// So would a tolerance of more than this fraction of the base.
constexpr double widest_tolerance = 1e-2;
/// An error this many times the limit needs another formula or another base, not a higher limit.
constexpr double widest_excess = 1024;

std::optional<Proof> proof_for(const Kernel& kernel, const Request& request,
                               const std::vector<DoubleInterval>& box) {
  Problem problem{.kernel = kernel, .format = request.format, .domain = {.box = box}};
  problem.criteria.push_back(compile_criterion(kernel, request.criterion));
  return best_proof(problem, 0);
}

} // namespace

Advice advise_on_table(const Request& request, const Result& result) {
  ClaimResult claim = result.claim;
  const bool is_refuted = claim.verdict == Verdict::refuted;
  if (result.is_in_doubt) {
    return {claim, Advice::Basis::table_in_doubt};
  }
  if (is_refuted && request.criterion.in_ulps &&
      claim.worst->error.lo > std::min(std::ldexp(widest_tolerance, request.format.precision - 1),
                                       widest_excess * std::max(*claim.ulps, 1.0))) {
    return {claim, Advice::Basis::too_wide};
  }
  if (!claim.worst || is_refuted || request.conventions.has(ConventionKind::degrees)) {
    return advise(claim);
  }
  const double seen = claim.worst->error.hi;
  const Kernel& kernel = *request.kernel;
  const auto proof = proof_for(kernel, request, result.box);
  // A row above the bound shows that the table's arithmetic is not the one that was proved.
  if (!proof || proof->ulps < seen ||
      proof->ulps > useful_slack * std::max(seen, claim.ulps.value_or(1))) {
    return advise(claim);
  }
  claim.proved_ulps = proof->ulps;
  claim.proved_by = proof->by;
  Advice advice = advise(claim);
  advice.proved_for = {kernel.name};
  for (const Kernel& other : request.catalog) {
    if (proof->by == "coq" && other.name != kernel.name && other.is_on_tapes() &&
        other.reference.tape() == kernel.reference.tape()) {
      const auto also = proof_for(other, request, result.box);
      if (also && also->ulps <= proof->ulps) {
        advice.proved_for.push_back(other.name);
      }
    }
  }
  return advice;
}

} // namespace ulpgauge::check
