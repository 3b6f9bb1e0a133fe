#include "ulpgauge/study/verdict.hpp"

#include <stdexcept>

#include <fmt/core.h>

#include "ulpgauge/support/text.hpp"

namespace ulpgauge {

void decide_verdict(ClaimResult& result) {
  const DoubleInterval worst = result.worst ? result.worst->error : DoubleInterval();
  if (result.proved_ulps && worst.lo > *result.proved_ulps) {
    throw std::logic_error(fmt::format(
        "claim {} has a witness of {} ulps, above the bound of {} from {}: {}", quote(result.name),
        worst.lo, *result.proved_ulps, result.proved_by, result.worst->replay));
  }
  const bool is_open = !result.worst || result.unresolved > 0;
  if (!result.ulps) {
    result.verdict = is_open ? Verdict::undecided : Verdict::measured;
  } else if (worst.lo > *result.ulps) {
    result.verdict = Verdict::refuted;
  } else if (result.proved_ulps && *result.proved_ulps <= *result.ulps) {
    result.verdict = Verdict::proved;
  } else if (is_open || result.exceeded > 0 || worst.hi > *result.ulps) {
    result.verdict = Verdict::undecided;
  } else {
    result.verdict = Verdict::held;
  }
}

} // namespace ulpgauge
