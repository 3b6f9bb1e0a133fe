#include "ulpgauge/study/branches.hpp"

#include <algorithm>

#include "ulpgauge/measure/flips.hpp"
#include "ulpgauge/measure/sampler.hpp"
#include "ulpgauge/measure/search.hpp"
#include "ulpgauge/measure/sweep.hpp"
#include "ulpgauge/model/input_error.hpp"
#include "ulpgauge/study/proofs.hpp"
#include "ulpgauge/study/run_trial.hpp"

namespace ulpgauge {

void account_for_flips(const Trial& trial, std::size_t claim, const std::optional<Candidate>& worst,
                       Executor& executor, ClaimResult& result) {
  const Problem& problem = trial.problem;
  const Criterion& criterion = problem.criteria[claim];
  const bool is_stable = criterion.text.stable_branches;
  if (result.verdict == Verdict::held && !is_stable) {
    result.may_flip = open_flip(problem, claim);
  }
  if (!problem.kernel.subject.has_tape()) {
    return;
  }
  const auto flip_of = [&](const Candidate& witness) {
    return flip_at(problem.kernel.subject.tape(), criterion.outputs, problem.format,
                   Sampler(problem).inputs(witness.point), true_inputs(problem.kernel));
  };
  if (!is_stable && (!worst || (result.worst->flip = flip_of(*worst)).empty())) {
    return;
  }

  Trial other = trial;
  CriterionText text = criterion.text;
  text.stable_branches = !is_stable;
  other.problem.criteria = {compile_criterion(problem.kernel, text)};
  AddedStages added(executor);
  Tally swept = added.run(sweep_stage(other.problem, trial.seed, trial.samples));
  swept.resize(1);
  const auto [fewer, more] = std::minmax(swept[0].excluded, result.excluded);
  result.flipped = more - fewer;

  const std::optional<Candidate> found =
      search(other.problem, 0, trial.seed, trial.search_evaluations / 4, swept[0].worst, added)
          .worst;
  const std::string flip = found && is_stable ? flip_of(*found) : "";
  if (found && is_stable != flip.empty()) {
    ClaimResult measured = result;
    set_witness(other, 0, Sampler(problem).inputs(found->point), measured);
    measured.worst->found_by = found == swept[0].worst ? "sweep" : "search";
    measured.worst->flip = flip;
    (is_stable ? result.worst_flip : result.worst_stable) = std::move(measured.worst);
  }
}

} // namespace ulpgauge
