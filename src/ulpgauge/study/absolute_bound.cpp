#include "ulpgauge/study/absolute_bound.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "ulpgauge/measure/sweep.hpp"
#include "ulpgauge/model/domain_builder.hpp"
#include "ulpgauge/number/numeral.hpp"
#include "ulpgauge/prove/analyser/analyser.hpp"
#include "ulpgauge/reference/interval_machine.hpp"
#include "ulpgauge/study/run_trial.hpp"
#include "ulpgauge/study/verdict.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge {
namespace {

/// The search takes this many evaluations, or fewer where they would pass this many operations.
constexpr std::uint64_t max_evaluations = 100'000;
constexpr std::uint64_t max_operations = 4'000'000;

/// Its inputs are renamed, so that none can hide a name that the criterion uses.
Problem make_problem(const Kernel& kernel, const std::vector<DoubleInterval>& box,
                     const std::optional<Tape>& condition) {
  Problem problem{kernel, kernel.default_format};
  for (std::size_t i = 0; i < box.size(); ++i) {
    problem.kernel.inputs[i] = scalar_group(fmt::format("x{}", i));
  }
  DomainBuilder domain(problem.kernel, problem.format);
  for (std::size_t i = 0; i < box.size(); ++i) {
    domain.range(problem.kernel.inputs[i].name, box[i].lo, box[i].hi);
  }
  problem.domain = domain.build();
  CriterionText text{.in_ulps = false};
  if (condition) {
    problem.kernel.rounded_bases.push_back({"wanted", *condition});
    text.error = "if(wanted > 0, computed - out, 0)";
  }
  problem.criteria.push_back(compile_criterion(problem.kernel, text));
  return problem;
}

bool meets(const Tape& condition, const Format& format, std::span<const Real> inputs) {
  const PrecisionScope precision(1024);
  IntervalMachine machine(condition, format);
  machine.load(inputs);
  machine.enclose();
  return certainly(machine.outputs()[0] > 0);
}

/// Sweeps and searches, and records the witness and the counts in `claim`.
void find_witness(const Kernel& kernel, const std::vector<DoubleInterval>& box,
                  const std::optional<Tape>& condition, ClaimResult& claim) {
  Trial trial{make_problem(kernel, box, condition), {Claim()}, {}, absolute_bound_seed, 1};
  bool is_wanted = true;
  trial.describe = [&](std::span<const Real> inputs, Witness& /*witness*/) {
    is_wanted = !condition || meets(*condition, kernel.default_format, inputs);
  };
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
  if (found.worst && is_wanted) {
    claim.worst = {.error = found.worst->error, .output = "out", .found_by = "search"};
    for (std::size_t i = 0; i < box.size(); ++i) {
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

ClaimResult bound_absolute_error(const Kernel& kernel, std::span<const DoubleInterval> box,
                                 const std::optional<Tape>& condition) {
  const Format& format = kernel.default_format;
  ClaimResult claim{.name = kernel.name,
                    .kernel = kernel.name,
                    .format = format.name(),
                    .base = "1",
                    .unit = "absolute units"};
  std::vector<DoubleInterval> numbers;
  std::vector<std::string> ranges;
  for (std::size_t i = 0; i < box.size(); ++i) {
    const DoubleInterval range{round_to(box[i].lo, format, MPFR_RNDU).to_double(),
                               round_to(box[i].hi, format, MPFR_RNDD).to_double()};
    const std::string name = quote(kernel.inputs[i].name);
    if (range.lo > range.hi || !std::isfinite(range.lo) || !std::isfinite(range.hi)) {
      claim.proof_detail = range.lo > range.hi ? fmt::format("no {} number lies in the range of {}",
                                                             format.name(), name)
                                               : name + " has no finite range";
      return claim;
    }
    numbers.push_back(range);
    ranges.push_back(fmt::format("{} in [{}, {}]", kernel.inputs[i].name, range.lo, range.hi));
  }
  claim.note = ranges.empty() ? "" : "For " + join(ranges, ", ") + '.';
  // A format wider than a double has numbers between a limit and the double nearest inside it.
  std::vector<DoubleInterval> covered = numbers;
  for (DoubleInterval& range : covered) {
    if (!format.fits_double()) {
      range = {std::nextafter(range.lo, -infinity), std::nextafter(range.hi, infinity)};
    }
  }
  const Analysis analysis = analyse_absolute(kernel, covered);
  claim.proof_detail = analysis.detail;
  find_witness(kernel, numbers, condition, claim);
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
