#include "ulpgauge/measure/error_evaluator.hpp"

#include <limits>

#include "support/harness.hpp"
#include "ulpgauge/number/double_interval.hpp"
#include "ulpgauge/study/verdict.hpp"
#include "ulpgauge/subjects/registry.hpp"
#include "ulpgauge/tape/tracer.hpp"

using namespace ulpgauge;
using namespace ulpgauge::testing;

namespace {

/// The binary32 error of (x + y) / z.
SampleError error_of(const CriterionText& text, double x, double y, double z = 1) {
  Kernel kernel{{.inputs = {scalar_group("x"), scalar_group("y"), scalar_group("z")},
                 .outputs = {scalar_group("out")}}};
  kernel.define(
      trace(3, [](const std::vector<Traced>& in) { return std::array{(in[0] + in[1]) / in[2]}; }));
  const std::array criteria{compile_criterion(kernel, text)};
  return ErrorEvaluator(kernel, Format::binary32(), criteria)
      .confirm(std::vector<Real>{x, y, z}, 0);
}

bool is_exactly(const SampleError& error, double ulps) {
  return error.status == SampleStatus::counted && error.lo == ulps && error.hi == ulps;
}

Verdict verdict_of(ClaimResult claim) {
  decide_verdict(claim);
  return claim.verdict;
}

} // namespace

BOOST_AUTO_TEST_SUITE(evaluator)

BOOST_AUTO_TEST_CASE(counts_error_in_ulps_of_the_base) {
  BOOST_TEST(is_exactly(error_of({.base = "1"}, 1, 0x1p-24), 0.5));
  BOOST_TEST(is_exactly(error_of({.base = "4 * x"}, 1, 0x1p-24), 0.125));
  BOOST_TEST(is_exactly(error_of({.base = "ulp"}, 6, 0x1p-23), 0.25));
  BOOST_TEST(is_exactly(error_of({.base = "ulp"}, 0x1p-149, 0, 4), 0.25));
  BOOST_TEST(is_exactly(error_of({.abs = 0x1p-25}, 1, 0x1p-24), 0.25));
  BOOST_TEST(is_exactly(error_of({.rel = 0x1p-24}, 1, 0x1p-24), 0));
  BOOST_TEST(is_exactly(error_of({.error = "computed - 4", .in_ulps = false}, 1, 0), 3));
  const SampleError third = error_of({}, 1, 0, 3);
  BOOST_TEST((third.lo <= 1.0 / 12 && 1.0 / 12 <= third.hi && third.hi - third.lo < 1e-15));
}

BOOST_AUTO_TEST_CASE(has_rules_for_zeros_and_infinities) {
  BOOST_TEST(is_exactly(error_of({.base = "0"}, 1, 1), 0));
  BOOST_TEST(is_exactly(error_of({.base = "0"}, 1, 0x1p-24), infinity));
  BOOST_TEST(is_exactly(error_of({}, 0x1p127, 0x1p127, 4), infinity));
  BOOST_TEST((error_of({}, 1, 1, 0).status == SampleStatus::excluded));
  BOOST_TEST((error_of({.base = "1 / y"}, 1, 0).status == SampleStatus::excluded));
  BOOST_TEST(contains(refusal([] { error_of({.base = "y"}, 1, -1); }), "negative"));
}

BOOST_AUTO_TEST_CASE(an_error_on_the_limit_passes_only_if_that_can_be_shown) {
  const SampleError tie = error_of({.limit = 0.5}, 1, 0x1p-24);
  BOOST_TEST((tie.status == SampleStatus::counted && !tie.exceeds));
  BOOST_TEST(error_of({.limit = 0.4999}, 1, 0x1p-24).exceeds);
  BOOST_TEST((error_of({.base = "sqrt(2) * sqrt(2) / 2", .limit = 0.5}, 1, 0x1p-24).status ==
              SampleStatus::unresolved));
}

BOOST_AUTO_TEST_CASE(recognises_a_singular_matrix_whatever_its_scales) {
  const Kernel& kernel = find_kernel("inertia_solve");
  const std::array criteria{compile_criterion(kernel, {})};
  const std::vector<Real> equal_rows{1e300, 0.1, 3e-310, 0.7, 1e-300, 1e200,
                                     1e300, 0.1, 3e-310, 1,   2,      3};
  BOOST_TEST((ErrorEvaluator(kernel, Format::binary64(), criteria).confirm(equal_rows, 0).status ==
              SampleStatus::excluded));
}

BOOST_AUTO_TEST_CASE(verdicts_follow_the_evidence) {
  const Witness two{.error = {2, 2.001}};
  BOOST_TEST((verdict_of({.ulps = 3, .worst = two}) == Verdict::held));
  BOOST_TEST((verdict_of({.ulps = 1, .unresolved = 1, .worst = two}) == Verdict::refuted));
  BOOST_TEST((verdict_of({.ulps = 2, .worst = two}) == Verdict::undecided));
  BOOST_TEST((verdict_of({.ulps = 3, .unresolved = 1, .worst = two}) == Verdict::undecided));
  BOOST_TEST((verdict_of({.ulps = 3, .excluded = 9}) == Verdict::undecided));
  BOOST_TEST((verdict_of({.ulps = 3, .worst = two, .proved_ulps = 3}) == Verdict::proved));
  BOOST_TEST((verdict_of({.ulps = 3, .worst = two, .proved_ulps = 3.1}) == Verdict::held));
  BOOST_TEST((verdict_of({.worst = two}) == Verdict::measured));
  BOOST_CHECK_THROW(verdict_of({.ulps = 3, .worst = two, .proved_ulps = 1.9}), std::logic_error);
}

BOOST_AUTO_TEST_SUITE_END()
