#include "ulpgauge/report/tolerance.hpp"

#include <cmath>
#include <sstream>

#include <fmt/core.h>

#include "ulpgauge/report/numbers.hpp"
#include "ulpgauge/report/wording.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge {
namespace {

using namespace report;
using Basis = Advice::Basis;

std::string reason_for_proved(const Advice& advice, const Kernel* kernel) {
  const ClaimResult& claim = advice.claim;
  if (!advice.proved_for.empty()) {
    return fmt::format(
        "Proved by {} for all inputs within this table's ranges{}, for the operations of {} in "
        "{}, rounded to nearest. Code that does other operations needs its own proof.",
        prover_of(claim),
        kernel != nullptr && kernel->precondition ? " that meet the core's :pre" : "",
        one_line(join(advice.proved_for, ", ")), claim.format);
  }
  std::string text =
      fmt::format("Proved by {} for {}.", prover_of(claim),
                  claim.vary.empty() ? "the whole domain"
                                     : "this case's inputs, and not for the study's other cases");
  if (claim.worst && claim.worst->error.lo > 0) {
    text += fmt::format(" No constant below {} will do, since an input reaches that.",
                        rounded_down(claim.worst->error.lo));
  }
  if (claim.verdict == Verdict::held && claim.ulps && claim.ulps < claim.proved_ulps) {
    text +=
        fmt::format(" The smaller limit of {} held on every input tried.", exactly(*claim.ulps));
  }
  return text;
}

std::string reason_for_held(const ClaimResult& claim) {
  return fmt::format("The limit held in {}, but is not proved. The worst seen is {}.",
                     effort_of(claim), rounded_up(claim.worst->error.hi, claim.ulps));
}

std::string reason_for_seen(const ClaimResult& claim) {
  std::string text =
      fmt::format("Only the worst seen in {}, not proved: leave a margin.", effort_of(claim));
  if (claim.unresolved > 0) {
    text += fmt::format(" It leaves out {}.", counted(claim.unresolved, "unresolved sample"));
  }
  if (claim.ulps && claim.verdict == Verdict::refuted) {
    text += fmt::format(" The claimed {} was refuted, so this base may admit no bound.",
                        exactly(*claim.ulps));
  }
  return text;
}

} // namespace

std::string reason_for_none(const Advice& advice) {
  switch (advice.basis) {
  case Basis::infinite_error:
    return std::isinf(advice.claim.worst->error.lo)
               ? "No tolerance on this base will do: the worst error has no finite bound."
               : "No tolerance can be given: the worst error could not be enclosed.";
  case Basis::table_in_doubt: return "No tolerance is given until that is settled.";
  case Basis::too_wide:
    return "No tolerance is given: one that passed the worst rows would pass wrong code too.";
  default: return "No tolerance can be given: no sample counted.";
  }
}

std::optional<PasteTolerance> tolerance_for(const Advice& advice, const Kernel* kernel) {
  const ClaimResult& claim = advice.claim;
  const auto worded = [&](const std::string& reason) {
    const std::string constant = advice.basis == Basis::held_limit
                                     ? exactly(*advice.constant)
                                     : rounded_up(*advice.constant, claim.ulps);
    return PasteTolerance{allowance(claim, constant), reason,
                          paste::snippets_for(advice, constant, kernel)};
  };
  switch (advice.basis) {
  case Basis::proved_bound: return worded(reason_for_proved(advice, kernel));
  case Basis::held_limit: return worded(reason_for_held(claim));
  case Basis::worst_seen: return worded(reason_for_seen(claim));
  default: return std::nullopt;
  }
}

std::string tolerance_text(const Advice& advice, const Kernel* kernel, bool with_assertion) {
  const std::optional<PasteTolerance> tolerance = tolerance_for(advice, kernel);
  if (!tolerance) {
    return reason_for_none(advice) + '\n';
  }
  std::string text = fmt::format("Tolerance: {}\n  {}\n", tolerance->formula, tolerance->reason);
  const auto indent = [&](std::string label, const std::string& block) {
    std::istringstream lines(block);
    for (std::string line; std::getline(lines, line); label.clear()) {
      text += fmt::format("  {:7}{}\n", label, line);
    }
  };
  if (tolerance->snippets.empty()) {
    return text + "  No code is given: it would work in doubles, which cannot hold this format's "
                  "eps or tiny.\n";
  }
  indent("", tolerance->snippets.front().comment);
  for (const paste::Snippet& snippet : tolerance->snippets) {
    indent(snippet.language, snippet.code + (with_assertion ? '\n' + snippet.assertion : ""));
  }
  return text;
}

} // namespace ulpgauge
