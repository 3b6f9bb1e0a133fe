#include "ulpgauge/study/absolute_bound.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "ulpgauge/measure/sweep.hpp"
#include "ulpgauge/model/domain_builder.hpp"
#include "ulpgauge/number/numeral.hpp"
#include "ulpgauge/prove/analyser/analyser.hpp"
#include "ulpgauge/study/run_trial.hpp"
#include "ulpgauge/study/verdict.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge {
namespace {

/// The search takes this many evaluations, or fewer where they would pass this many operations.
constexpr std::uint64_t max_evaluations = 100'000;
constexpr std::uint64_t max_operations = 4'000'000;

/// Its inputs are renamed, so that none can hide a name that the criterion uses.
Problem make_problem(const Kernel& kernel, const AllowedBox& box) {
  Problem problem{kernel, kernel.default_format};
  for (std::size_t i = 0; i < box.ranges.size(); ++i) {
    problem.kernel.inputs[i] = scalar_group(fmt::format("x{}", i));
  }
  DomainBuilder domain(problem.kernel, problem.format);
  for (std::size_t i = 0; i < box.ranges.size(); ++i) {
    domain.range(problem.kernel.inputs[i].name, box.ranges[i].lo, box.ranges[i].hi);
  }
  problem.domain = domain.build();
  if (box.is_whole) {
    problem.kernel.precondition.reset();
  }
  problem.criteria.push_back(compile_criterion(problem.kernel, {.in_ulps = false}));
  return problem;
}

/// Sweeps and searches, and records the witness and the counts in `claim`.
void find_witness(const Kernel& kernel, const AllowedBox& box, ClaimResult& claim) {
  Trial trial{.problem = make_problem(kernel, box),
              .claims = {Claim()},
              .seed = absolute_bound_seed,
              .samples = 1};
  SerialExecutor executor;
  if (!trial.problem.domain.coordinates.empty()) {
    // A sample that stays unresolved is tried at every precision, and costs as much as thousands of
    // others. So a formula with many such samples gets only a few evaluations.
    constexpr std::uint64_t probes = 16;
    const Tally probed = executor.run(sweep_stage(trial.problem, trial.seed, probes));
    trial.search_evaluations =
        probed[0].unresolved > probes / 2
            ? 4 * probes
            : std::min(max_evaluations, max_operations / kernel.subject.operations() + 8);
    trial.samples = trial.search_evaluations / 8;
  }
  Results results;
  run_trial(trial, executor, results);
  const ClaimResult& found = results.claims[0];
  claim.samples = found.samples;
  claim.search_evaluations = found.search_evaluations;
  claim.excluded = found.excluded;
  claim.unresolved = found.unresolved;
  if (found.worst) {
    claim.worst = {.error = found.worst->error, .output = "out", .found_by = "search"};
    for (std::size_t i = 0; i < box.ranges.size(); ++i) {
      claim.worst->inputs.emplace_back(kernel.inputs[i].name, found.worst->inputs[i].second);
    }
  }
}

Analysis analyse_absolute(const Kernel& kernel, const std::vector<DoubleInterval>& box) {
  const Criterion absolute = compile_criterion(kernel, {});
  return analyse(
      {&kernel, kernel.default_format, absolute.outputs, *absolute.plain_base, "1", box});
}

} // namespace

ClaimResult bound_absolute_error(const Kernel& kernel, const AllowedBox& box) {
  const Format& format = kernel.default_format;
  ClaimResult claim{.name = kernel.name,
                    .kernel = kernel.name,
                    .format = format.name(),
                    .base = "1",
                    .unit = "absolute units"};
  std::vector<DoubleInterval> covered;
  std::vector<std::string> ranges;
  for (std::size_t i = 0; i < box.ranges.size(); ++i) {
    const std::string& name = kernel.inputs[i].name;
    claim.proof_detail = box.ranges[i].obstacle(name, format);
    if (!claim.proof_detail.empty()) {
      return claim;
    }
    covered.push_back(box.ranges[i].hull());
    ranges.push_back(fmt::format("{} in [{}, {}]", name, covered[i].lo, covered[i].hi));
  }
  claim.note = ranges.empty() ? "" : "For " + join(ranges, ", ") + '.';
  const Analysis analysis = analyse_absolute(kernel, covered);
  claim.proof_detail = analysis.detail;
  find_witness(kernel, box, claim);
  if (analysis.ulps) {
    Real bound = *analysis.ulps;
    mpfr_mul_2si(bound.get(), bound.get(), 1 - format.precision, MPFR_RNDU);
    claim.proved_ulps = bound.to_double(MPFR_RNDU);
    claim.proved_by = "analyser";
    claim.ulps =
        parse_number(to_decimal(*claim.proved_ulps, 4, MPFR_RNDU), Format::binary64())->to_double();
    claim.expect = Expectation::proved;
  }
  decide_verdict(claim);
  return claim;
}

} // namespace ulpgauge
