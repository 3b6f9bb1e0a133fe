#include "ulpgauge/study/loop_limit.hpp"

#include <algorithm>

#include "ulpgauge/measure/probe.hpp"

namespace ulpgauge {
namespace {

const std::string certain_remark = "On some inputs " + std::string(termination_causes) +
                                   ", so they are unresolved. Narrow the inputs to leave them out.";
const std::string possible_remark =
    "On the unresolved inputs " + std::string(termination_causes) +
    ", or else the top precision cannot settle them. Narrow the inputs to leave them out.";

} // namespace

void remark_on_loop_limit(const Problem& problem, std::size_t criterion, std::uint64_t seed,
                          ClaimResult& claim) {
  const std::optional<Tape>& termination = problem.kernel.termination;
  if (claim.unresolved == 0 || !termination) {
    return;
  }
  const bool is_certain = probe(problem, criterion, seed).past_loop_limit > 0;
  if (is_certain || std::ranges::count(termination->code, Op::input, &Instruction::op) > 0) {
    claim.note += claim.note.empty() ? "" : " ";
    claim.note += is_certain ? certain_remark : possible_remark;
  }
}

std::string_view loop_limit_remark(const ClaimResult& claim) {
  for (const std::string_view remark :
       {std::string_view(certain_remark), std::string_view(possible_remark)}) {
    if (claim.note.find(remark) != std::string::npos) {
      return remark;
    }
  }
  return {};
}

} // namespace ulpgauge
