#include "ulpgauge/study/proofs.hpp"

#include <deque>

#include "ulpgauge/measure/flips.hpp"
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
    ProofOptions options;
    std::optional<Tape> precondition;
    std::optional<Tape> termination;
    bool stable_branches;

    bool operator==(const Question&) const = default;
  };
  constexpr std::size_t remembered = 64;
  thread_local std::deque<std::pair<Question, Analysis>> answers;

  Question question{goal.kernel->subject.tape(),
                    goal.kernel->reference.tape(),
                    goal.base,
                    goal.format,
                    goal.outputs,
                    goal.box,
                    goal.options,
                    goal.kernel->precondition,
                    goal.kernel->termination,
                    goal.stable_branches};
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

/// Empty for a criterion that no prover takes. abs and rel only widen the tolerance, so a bound
/// that ignores them still holds.
std::optional<Goal> goal_of(const Problem& problem, const Criterion& claim) {
  if (!claim.plain_base || !claim.text.in_ulps) {
    return std::nullopt;
  }
  return Goal{
      &problem.kernel, problem.format,     claim.outputs,         *claim.plain_base,
      claim.text.base, problem.domain.box, problem.proof_options, claim.text.stable_branches};
}

} // namespace

std::optional<Proof> best_proof(const Problem& problem, std::size_t criterion) {
  const Criterion& claim = problem.criteria[criterion];
  const std::optional<Goal> goal = goal_of(problem, claim);
  if (!goal) {
    return std::nullopt;
  }
  auto theorem = prove_by_theorem(*goal);
  if (!problem.kernel.is_on_tapes() ||
      (theorem && theorem->ulps <= claim.text.limit.value_or(theorem->ulps))) {
    return theorem;
  }
  const auto [ulps, detail, may_flip] = analyse_once(*goal);
  return ulps && (!theorem || *ulps < theorem->ulps) ? Proof{*ulps, "analyser", detail} : theorem;
}

std::string proof_obstacle(const Problem& problem, std::size_t criterion) {
  const Criterion& claim = problem.criteria[criterion];
  const std::optional<Goal> goal = goal_of(problem, claim);
  if (!claim.text.error.empty()) {
    return "the provers bound abs(computed - out), and no other error expression";
  }
  if (!goal) {
    return claim.plain_base ? "the provers take only claims in ulps"
                            : "the base depends on the computed result";
  }
  if (const auto chain = problem.kernel.subject.as_affine_chain()) {
    return chain_obstacle(*chain, *goal);
  }
  return (problem.kernel.is_on_tapes() ? analyse_once(*goal) : analyse(*goal)).detail;
}

std::string open_flip(const Problem& problem, std::size_t criterion) {
  const Criterion& claim = problem.criteria[criterion];
  const Kernel& kernel = problem.kernel;
  if (!kernel.is_on_tapes()) {
    const Tape* const tape = kernel.subject.has_tape()     ? &kernel.subject.tape()
                             : kernel.reference.has_tape() ? &kernel.reference.tape()
                                                           : nullptr;
    return tape != nullptr ? first_rounded_jump(*tape, claim.outputs, problem.format) : "";
  }
  const std::optional<Goal> goal = goal_of(problem, claim);
  return goal ? analyse_once(*goal).may_flip
              : possible_flip({&kernel,
                               problem.format,
                               claim.outputs,
                               {},
                               "",
                               problem.domain.box,
                               problem.proof_options});
}

} // namespace ulpgauge
