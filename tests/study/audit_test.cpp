#include "ulpgauge/study/audit.hpp"

#include <algorithm>

#include "support/harness.hpp"
#include "ulpgauge/io/experiment/readers.hpp"
#include "ulpgauge/model/domain_builder.hpp"
#include "ulpgauge/model/fault.hpp"
#include "ulpgauge/study/run_trial.hpp"
#include "ulpgauge/subjects/registry.hpp"
#include "ulpgauge/tape/rounded_machine.hpp"
#include "ulpgauge/tape/tracer.hpp"

using namespace ulpgauge;
using namespace ulpgauge::testing;

BOOST_AUTO_TEST_SUITE(audit_and_faults)

namespace {

using Kind = InjectedFault::Kind;

ClaimResult judged(const Kernel& kernel, DoubleInterval range, const CriterionText& text,
                   bool audit = false) {
  Trial trial{.problem = {kernel, kernel.default_format},
              .claims = {{.name = "claim", .audit = audit}},
              .samples = 256};
  DomainBuilder builder(kernel, trial.problem.format);
  for (const Group& group : kernel.inputs) {
    builder.range(group.name, range.lo, range.hi);
  }
  trial.problem.domain = builder.build();
  trial.problem.criteria = {compile_criterion(kernel, text)};
  SerialExecutor executor;
  Results results;
  run_trial(trial, executor, results);
  return results.claims.at(0);
}

/// (x0 - x1, x0 * x1 + x2), the second fused.
Kernel two_sums() {
  Kernel kernel{{.name = "two_sums",
                 .inputs = {vector_group("x", "012")},
                 .outputs = {vector_group("out", "01")}}};
  kernel.define(trace(3, [](const std::vector<Traced>& x) {
    return std::array{x[0] - x[1], fma(x[0], x[1], x[2])};
  }));
  return kernel;
}

std::vector<Real> outputs_with(const InjectedFault& fault) {
  const Kernel kernel = with_fault(two_sums(), fault);
  RoundedMachine machine(kernel.subject.tape(), Format::binary64());
  machine.run(std::vector<Real>{5, 3, 1});
  return machine.outputs();
}

Audit::Fault named(const Audit& audit, const std::string& start) {
  const auto found = std::find_if(audit.faults.begin(), audit.faults.end(),
                                  [&](const auto& fault) { return fault.name.starts_with(start); });
  BOOST_TEST_REQUIRE((found != audit.faults.end()), start);
  return *found;
}

} // namespace

BOOST_AUTO_TEST_CASE(each_fault_does_what_it_says) {
  using Reals = std::vector<Real>;
  BOOST_TEST((outputs_with({Kind::relative, 0.5}) == Reals{3, 24}));
  BOOST_TEST((outputs_with({Kind::offset, 0.5}) == Reals{2.5, 16.5}));
  BOOST_TEST((outputs_with({Kind::negated}) == Reals{-2, -16}));
  BOOST_TEST((outputs_with({Kind::zero}) == Reals{0, 0}));
  BOOST_TEST((outputs_with({Kind::misplaced}) == Reals{16, 2}));
  BOOST_TEST((outputs_with({Kind::flipped_sign, 0, 1}) == Reals{8, 16}));
  BOOST_TEST((outputs_with({Kind::flipped_sign, 0, 2}) == Reals{2, 14}));
  BOOST_TEST((outputs_with({Kind::dropped_term, 0, 1}) == Reals{5, 16}));
  BOOST_TEST((outputs_with({Kind::dropped_term, 0, 2}) == Reals{2, 15}));
}

BOOST_AUTO_TEST_CASE(one_wrong_sign_anywhere_is_refuted) {
  const Kernel& kernel = find_kernel("mat4_column");
  const CriterionText claim{.base = "abs(a) * abs(v) + tiny", .limit = 2.000001};
  BOOST_TEST(name_of(judged(kernel, {-1, 1}, claim).verdict) == "proved");
  BOOST_TEST_REQUIRE(fault_sites(kernel.subject) == 12U);
  for (std::size_t site = 1; site <= 12; ++site) {
    const Kernel faulty = with_fault(kernel, {.kind = Kind::flipped_sign, .site = site});
    BOOST_TEST(name_of(judged(faulty, {-1, 1}, claim).verdict) == "refuted");
  }
}

BOOST_AUTO_TEST_CASE(a_base_that_is_too_small_is_refuted) {
  const ClaimResult result =
      judged(find_kernel("mat4_column"), {-1, 1}, {.base = "abs(out) + tiny", .limit = 2.000001});
  BOOST_TEST(name_of(result.verdict) == "refuted");
}

BOOST_AUTO_TEST_CASE(compiled_subjects_and_loops_take_faults_on_their_outputs) {
  Kernel compiled = two_sums();
  const auto copy = [](std::span<const double> x, std::span<double> out) {
    out[0] = x[0];
    out[1] = x[1];
  };
  compiled.subject = KernelSubject::compiled(copy, 2, Format::binary64());
  const Kernel faulty = with_fault(compiled, {Kind::offset, 10});
  BOOST_TEST((faulty.subject.run(std::vector<Real>{1, 2, 3}, Format::binary64()) ==
              std::vector<Real>{11, 12}));

  const Kernel& loop = find_kernel("propagate");
  const std::vector<Real> still{1, 0, 0, 0, 1, 0, 0, 0, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 2};

  BOOST_TEST((with_fault(loop, {Kind::negated}).subject.run(still, Format::binary64())[0] == -1));
  BOOST_TEST(
      contains(refusal([&] { with_fault(loop, {Kind::dropped_term}); }), "only its outputs"));
}

// The tolerance is 3 * 2^-20, rounding is below 2^-51, and the larger output lies in [2, 6] and is
// usually above 3.
BOOST_AUTO_TEST_CASE(the_smallest_fault_caught_follows_from_the_tolerance) {
  const ClaimResult result = judged(two_sums(), {1, 2}, {.limit = 3 * 0x1p32}, true);
  const Audit& audit = result.audit.value();
  BOOST_TEST(named(audit, "offset, on some").size.value() == 0x1p-18);
  BOOST_TEST(named(audit, "offset, on most").size.value() == 0x1p-18);
  BOOST_TEST(named(audit, "relative error, on most").size.value() == 0x1p-20);
  BOOST_TEST(named(audit, "zero result, on most").caught);
  BOOST_TEST(named(audit, "flipped sign, at every site (seen at 2 of 2)").caught);

  // Half an ulp of [4, 8) is 2 eps, and some sample comes close to it.
  BOOST_TEST((audit.slack.lo >= 1.5 * 0x1p32 && audit.slack.hi < 1.7 * 0x1p32));
  BOOST_TEST_REQUIRE(audit.slack_quantiles.size() == 5U);
  BOOST_TEST(audit.slack_quantiles[0].error.hi < audit.slack_quantiles[3].error.lo);
}

BOOST_AUTO_TEST_CASE(a_tolerance_as_large_as_the_result_catches_little) {
  const Audit audit = judged(two_sums(), {1, 2}, {.limit = 5 * 0x1p52}, true).audit.value();
  BOOST_TEST(named(audit, "zero result, on some").caught);
  BOOST_TEST(!named(audit, "zero result, on most").caught);
  BOOST_TEST(!named(audit, "dropped term").caught);
}

BOOST_AUTO_TEST_CASE(an_experiment_names_its_fault) {
  const auto read = [](const std::string& value) {
    const auto fault = read_fault(Setting::parse("fault = " + value, "x.toml"));
    return (fault ? with_fault(two_sums(), *fault) : two_sums()).subject.tape();
  };
  BOOST_TEST((read("'none'") == two_sums().subject.tape()));
  BOOST_TEST((read("{ kind = 'dropped_term', site = 2 }") ==
              with_fault(two_sums(), {Kind::dropped_term, 0, 2}).subject.tape()));
  BOOST_TEST((read("{ kind = 'offset', size = 0.25 }") ==
              with_fault(two_sums(), {Kind::offset, 0.25}).subject.tape()));
  for (const auto& [name, kind] : {std::pair{"'negated'", Kind::negated},
                                   {"'zero'", Kind::zero},
                                   {"'misplaced'", Kind::misplaced},
                                   {"'flipped_sign'", Kind::flipped_sign},
                                   {"{ kind = 'relative', size = 1 }", Kind::relative}}) {
    BOOST_TEST(
        (read_fault(Setting::parse(std::string("fault = ") + name, "x.toml"))->kind == kind));
  }
  BOOST_TEST(contains(refusal([&] { read("'zeros'"); }), "did you mean 'zero'"));
  BOOST_TEST(contains(refusal([&] { read("'offset'"); }), "needs a size"));
  BOOST_TEST(contains(refusal([&] { read("{ kind = 'flipped_sign', site = 3 }"); }), "1 to 2"));
}

BOOST_AUTO_TEST_SUITE_END()
