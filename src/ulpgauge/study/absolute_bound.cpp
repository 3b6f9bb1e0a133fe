#include "ulpgauge/study/absolute_bound.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "ulpgauge/measure/error_evaluator.hpp"
#include "ulpgauge/measure/sampler.hpp"
#include "ulpgauge/measure/search.hpp"
#include "ulpgauge/measure/sweep.hpp"
#include "ulpgauge/model/domain_builder.hpp"
#include "ulpgauge/number/numeral.hpp"
#include "ulpgauge/prove/analyser/analyser.hpp"
#include "ulpgauge/study/verdict.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge {
namespace {

constexpr std::uint64_t seed = absolute_bound_seed;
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

/// Sweeps and searches, and records the counts in `claim`.
std::optional<std::vector<double>> worst_point(const Problem& problem, ClaimResult& claim) {
  if (problem.domain.coordinates.empty()) {
    claim.samples = 1;
    return std::vector<double>();
  }
  SerialExecutor executor;
  // A sample that stays unresolved is tried at every precision, and costs as much as thousands of
  // others. So a formula with many such samples gets only a few evaluations.
  constexpr std::uint64_t probes = 16;
  const bool is_mostly_unresolved =
      executor.run(sweep_stage(problem, seed, probes))[0].unresolved > probes / 2;
  const std::uint64_t evaluations =
      is_mostly_unresolved
          ? 4 * probes
          : std::min(max_evaluations,
                     max_operations / problem.kernel.subject.tape().code.size() + 8);
  const CriterionTally swept = executor.run(sweep_stage(problem, seed, evaluations / 8))[0];
  std::optional<Candidate> worst = swept.worst;
  const CriterionTally searched = search(problem, 0, seed, evaluations, worst, executor);
  claim.samples = evaluations / 8;
  claim.search_evaluations = evaluations;
  claim.excluded = swept.excluded;
  claim.unresolved = swept.unresolved + searched.unresolved;
  const std::optional<Candidate>& found = searched.worst;
  if (found && (!worst || found->rank >= worst->rank)) {
    worst = found;
  }
  return worst ? std::optional(worst->point) : std::nullopt;
}

bool meets(const Tape& condition, const Format& format, std::span<const Real> inputs) {
  const PrecisionScope precision(1024);
  IntervalMachine machine(condition, format);
  machine.load(inputs);
  machine.enclose();
  return certainly(machine.outputs()[0] > 0);
}

std::optional<Witness> find_witness(const Kernel& kernel, const std::vector<DoubleInterval>& box,
                                    const std::optional<Tape>& condition, ClaimResult& claim) {
  const Problem problem = make_problem(kernel, box, condition);
  const auto point = worst_point(problem, claim);
  if (!point) {
    return {};
  }
  const std::vector<Real> inputs = Sampler(problem).inputs(*point);
  const SampleError error =
      ErrorEvaluator(problem.kernel, problem.format, problem.criteria).confirm(inputs, 0);
  if (error.status == SampleStatus::excluded ||
      (condition && !meets(*condition, problem.format, inputs))) {
    return {};
  }
  Witness witness{.error = {error.lo, error.hi}, .output = "out", .found_by = "search"};
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    witness.inputs.emplace_back(kernel.inputs[i].name, to_hex(inputs[i]));
  }
  return witness;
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
  claim.worst = find_witness(kernel, numbers, condition, claim);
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
