#include "ulpgauge/study/proofs.hpp"

#include <deque>

#include "ulpgauge/prove/analyser/analyser.hpp"

namespace ulpgauge {
namespace {

/// Claims often differ only in their limit, and an analysis can take a second.
Analysis analyse_once(const Goal& goal) {
  struct Question {
    Tape subject;
    Tape meaning;
    Tape base;
    Format format;
    std::vector<std::size_t> outputs;
    std::vector<DoubleInterval> box;

    bool operator==(const Question&) const = default;
  };
  constexpr std::size_t remembered = 64;
  thread_local std::deque<std::pair<Question, Analysis>> answers;

  Question question{goal.kernel->subject.tape(),
                    goal.kernel->reference.tape(),
                    goal.base,
                    goal.format,
                    goal.outputs,
                    goal.box};
  for (const auto& [asked, answer] : answers) {
    if (asked == question) {
      return answer;
    }
  }
  answers.emplace_front(std::move(question), analyse(goal));
  if (answers.size() > remembered) {
    answers.pop_back();
  }
  return answers.front().second;
}

} // namespace

std::optional<Proof> best_proof(const Problem& problem, std::size_t criterion) {
  const Criterion& claim = problem.criteria[criterion];
  if (!claim.plain_base || !claim.text.in_ulps) {
    return std::nullopt;
  }
  // abs and rel only widen the tolerance, so a bound that ignores them still holds.
  const Goal goal{&problem.kernel,   problem.format,  claim.outputs,
                  *claim.plain_base, claim.text.base, problem.domain.box};
  auto theorem = prove_by_theorem(goal);
  if (!problem.kernel.is_on_tapes() ||
      (theorem && theorem->ulps <= claim.text.limit.value_or(theorem->ulps))) {
    return theorem;
  }
  const auto [ulps, detail] = analyse_once(goal);
  return ulps && (!theorem || *ulps < theorem->ulps) ? Proof{*ulps, "analyser", detail} : theorem;
}

} // namespace ulpgauge
