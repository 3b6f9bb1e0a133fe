// The analyser's rules, one at a time, against bounds worked out by hand.
#include "ulpgauge/prove/analyser/analyser.hpp"

#include <cmath>

#include "support/harness.hpp"
#include "ulpgauge/measure/criterion.hpp"
#include "ulpgauge/study/absolute_bound.hpp"
#include "ulpgauge/study/verdict.hpp"
#include "ulpgauge/subjects/fpcore/core.hpp"
#include "ulpgauge/subjects/registry.hpp"

using namespace ulpgauge;
using testing::contains;

namespace {

Analysis analyse_kernel(const Kernel& kernel, const Format& format, const std::string& base,
                        const std::vector<DoubleInterval>& box) {
  const Criterion criterion = compile_criterion(kernel, {.base = base});
  return analyse({&kernel, format, criterion.outputs, *criterion.plain_base, base, box},
                 analyser_budget / 8);
}

Kernel kernel_of(const std::string& body) {
  return fpcore::parse_cores("(FPCore (x y) " + body + ")", "test")[0].kernel;
}

Analysis absolute(const std::string& body, DoubleInterval x, DoubleInterval y = {0, 0},
                  const Format& format = Format::binary64()) {
  return analyse_kernel(kernel_of(body), format, "1", {x, y});
}

double ulps(const Analysis& analysis) { return analysis.ulps.value_or(infinity); }

std::string reason(const Analysis& analysis) { return analysis.ulps ? "(bound)" : analysis.detail; }

} // namespace

BOOST_AUTO_TEST_SUITE(analyser_rules)

BOOST_AUTO_TEST_CASE(a_rounding_costs_half_an_ulp_of_its_binade_in_any_format) {
  for (const Format& format :
       {Format::binary32(), Format::binary64(), Format::mpfr(8), Format::mpfr(4096)}) {
    BOOST_TEST(ulps(absolute("(* x y)", {1, 1.875}, {1, 2}, format)) == 1);
    // 4 itself needs no rounding.
    BOOST_TEST(ulps(absolute("(+ x y)", {1, 2}, {1, 2}, format)) == 1);
  }
}

BOOST_AUTO_TEST_CASE(exact_operations_cost_nothing) {
  BOOST_TEST(ulps(absolute("(* 8 x)", {-3, 3})) == 0);
  BOOST_TEST(ulps(absolute("(/ x 4)", {1, 3})) == 0);
  BOOST_TEST(ulps(absolute("(+ x (* 0 y))", {-3, 3}, {-3, 3})) == 0);
  BOOST_TEST(ulps(absolute("(- x y)", {1.5, 3}, {1.5, 3})) == 0);
  // Not by Sterbenz: both are multiples of x's ulp, and the sum stays in x's binade.
  BOOST_TEST(ulps(absolute("(+ x 1)", {4, 7})) == 0);
  BOOST_TEST(ulps(absolute("(+ x 1)", {4, 7.5})) == 4);
}

BOOST_AUTO_TEST_CASE(halving_rounds_among_the_subnormals) {
  BOOST_TEST(ulps(absolute("(/ x 2)", {0, 1}, {0, 0}, Format::binary32())) == 0x1p-127);
}

BOOST_AUTO_TEST_CASE(errors_keep_their_signs) {
  // The double nearest to 0.1 is 2^-55 / 5 above it.
  BOOST_TEST(ulps(absolute("0.1", {0, 1})) == 0.025, boost::test_tools::tolerance(1e-12));
  // The product's error reaches the result twice, and cancels.
  BOOST_TEST(ulps(absolute("(let ([p (* x y)]) (- p p))", {1, 1.25}, {1, 1.25})) == 0);
}

BOOST_AUTO_TEST_CASE(a_branch_costs_its_jump_only_if_rounding_can_flip_it) {
  BOOST_TEST(ulps(absolute("(if (< x 1) 0 5)", {0, 2})) == 0);
  BOOST_TEST(ulps(absolute("(if (< (* x 3) 1) 0 5)", {0, 2})) == 5 * 0x1p52);
  BOOST_TEST(ulps(absolute("(if (< (* x 3) 1) (/ 1 (- x x)) 5)", {1, 2})) == 0);
}

BOOST_AUTO_TEST_CASE(a_root_is_bounded_down_to_zero) {
  BOOST_TEST(ulps(absolute("(sqrt (+ (* x x) (* y y)))", {-1, 1}, {-1, 1})) < 2);
}

BOOST_AUTO_TEST_CASE(no_bound_comes_with_its_reason) {
  BOOST_TEST(contains(reason(absolute("(/ 1 (- x 0.3))", {0, 1})), "division by zero"));
  BOOST_TEST(contains(reason(absolute("(sqrt (- x 1e-30))", {0, 1})), "negative"));
  BOOST_TEST(contains(reason(absolute("(* x x)", {0, 2e154})), "overflow"));
  BOOST_TEST(
      contains(reason(absolute("(* x x)", {0, 2e19}, {0, 0}, Format::binary32())), "overflow"));
  BOOST_TEST(contains(reason(absolute("(* 0 1e999)", {0, 1})), "overflow"));
  BOOST_TEST(contains(reason(absolute("(sin x)", {0, 1})), "trigonometric"));
  BOOST_TEST(contains(reason(absolute("x", DoubleInterval::whole())), "'x' has no finite range"));
  BOOST_TEST(contains(reason(analyse_kernel(kernel_of("(- (* x x) y)"), Format::binary64(),
                                            "abs(out) + tiny", {{1, 2}, {1, 2}})),
                      "vanish"));
}

BOOST_AUTO_TEST_CASE(a_subject_must_equal_its_meaning) {
  Kernel kernel = kernel_of("(/ (* (+ x y) (- x y)) (sqrt (+ x y)))");
  const auto against = [&](const std::string& meaning) {
    kernel.reference = kernel_of(meaning).reference.tape();
    return reason(analyse_kernel(kernel, Format::binary64(), "1", {{1, 2}, {1, 2}}));
  };
  BOOST_TEST(against("(* (fma x x (- (* y y))) (/ 1 (sqrt (- y (- x)))))") == "(bound)");
  BOOST_TEST(contains(against("(/ (- (* x x) (* y y)) (sqrt (+ x (+ y 1e-40))))"), "meaning"));
  BOOST_TEST(contains(against("(/ (- (* y y) (* x x)) (sqrt (+ x y)))"), "meaning"));
}

BOOST_AUTO_TEST_CASE(a_scaling_base_needs_its_underflow_term_and_room_to_spare) {
  const auto site = [](const std::string& base, double force) {
    const DoubleInterval s{0, 0.25};
    const DoubleInterval f{-force, force};
    return analyse_kernel(find_kernel("force_at_site"), Format::binary64(), base,
                          {s, s, s, f, f, f});
  };
  BOOST_TEST(ulps(site("norm(f) + tiny", 1)) < 8);
  BOOST_TEST(ulps(site("norm(f) + tiny", 1e300)) == ulps(site("norm(f) + tiny", 1)));
  BOOST_TEST(ulps(site("sum(abs(f)) + tiny", 1)) < 16);
  // Three products can each be off by half the smallest subnormal.
  BOOST_TEST(ulps(site("norm(f) + tiny / 100", 1)) >= 150);
  BOOST_TEST(!site("norm(f)", 1).ulps);
  BOOST_TEST(!site("norm(f) + tiny", 1.7e308).ulps);
}

BOOST_AUTO_TEST_CASE(a_witness_above_a_bound_is_a_bug) {
  ClaimResult claim{.worst = Witness{.error = {1, 2}}, .proved_ulps = 1.0};
  BOOST_CHECK_NO_THROW(decide_verdict(claim));
  claim.worst->error.lo = 1.5;
  BOOST_CHECK_THROW(decide_verdict(claim), std::logic_error);
}

BOOST_AUTO_TEST_CASE(fpbench_is_within_a_tenth_of_the_best_published, *testing::needs_shared()) {
  std::vector<fpcore::Core> cores;
  for (const std::string file : {"rosa", "fptaylor-real2float", "fptaylor-extra"}) {
    const auto more = fpcore::read_cores(testing::shared_path("data/fpbench/" + file + ".fpcore"));
    cores.insert(cores.end(), more.begin(), more.end());
  }
  const std::vector<std::pair<std::string, double>> best{
      {"rigidBody1", 2.13e-13}, {"rigidBody2", 2.27e-11}, {"doppler1", 9.91e-14},
      {"turbine1", 1.24e-14},   {"verhulst", 1.77e-16},   {"predatorPrey", 1.01e-16},
      {"carbonGas", 4.89e-9},   {"sine", 4.38e-16},       {"sqroot", 4.77e-16},
      {"kepler0", 5.85e-14},    {"himmilbeau", 4.41e-13}};
  for (const auto& [name, published] : best) {
    BOOST_TEST_INFO_SCOPE(name);
    const fpcore::Core& core = fpcore::find_core(cores, name);
    const ClaimResult result =
        bound_absolute_error(core.kernel, allowed_box(core.kernel, core.kernel.default_format));
    BOOST_REQUIRE(result.proved_ulps && result.worst);
    BOOST_TEST(*result.proved_ulps <= 1.1 * published);
    BOOST_TEST(result.worst->error.lo >= *result.proved_ulps / 5);
  }
}

BOOST_AUTO_TEST_SUITE_END()
