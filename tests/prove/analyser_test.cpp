// The analyser's rules, one at a time, against bounds worked out by hand.
#include "ulpgauge/prove/analyser/analyser.hpp"

#include <cmath>

#include "support/harness.hpp"
#include "ulpgauge/io/files.hpp"
#include "ulpgauge/measure/criterion.hpp"
#include "ulpgauge/model/input_error.hpp"
#include "ulpgauge/prove/analyser/error_graph.hpp"
#include "ulpgauge/study/absolute_bound.hpp"
#include "ulpgauge/study/proofs.hpp"
#include "ulpgauge/study/verdict.hpp"
#include "ulpgauge/subjects/fpcore/core.hpp"
#include "ulpgauge/subjects/registry.hpp"

using namespace ulpgauge;
using testing::contains;

namespace {

Analysis analyse_kernel(const Kernel& kernel, const Format& format, const std::string& base,
                        const std::vector<DoubleInterval>& box, const ProofOptions& options = {}) {
  const Criterion criterion = compile_criterion(kernel, {.base = base});
  return analyse({&kernel, format, criterion.outputs, *criterion.plain_base, base, box, options},
                 analyser_budget / 8);
}

Kernel kernel_of(const std::string& body) {
  return fpcore::parse_cores("(FPCore (x y) " + body + ")", "test")[0].kernel;
}

Analysis absolute(const std::string& body, DoubleInterval x, DoubleInterval y = {0, 0},
                  const Format& format = Format::binary64()) {
  return analyse_kernel(kernel_of(body), format, "1", {x, y});
}

Analysis allowing(const ProofOptions& options, const std::string& body, DoubleInterval x,
                  DoubleInterval y = {0, 0}) {
  return analyse_kernel(kernel_of(body), Format::binary64(), "1", {x, y}, options);
}

std::vector<fpcore::Core> fpbench_cores() {
  std::vector<fpcore::Core> cores;
  for (const std::string file : {"rosa", "fptaylor-real2float", "fptaylor-extra"}) {
    const auto more = fpcore::read_cores(testing::shared_path("data/fpbench/" + file + ".fpcore"));
    cores.insert(cores.end(), more.begin(), more.end());
  }
  return cores;
}

const std::string turn = "[t (- (* 0.6 x) (* 0.8 y))] [y (+ (* 0.8 x) (* 0.6 y))] [x t]";
const std::string logistic = "[x (* (* 2.5 x) (- 1 x))]";

std::string repeated(int times, const std::string& step) {
  std::string bindings;
  for (int k = 0; k < times; ++k) {
    bindings += step;
  }
  return "(let* (" + bindings + ") x)";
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
  // The radicand is exactly 0, and 2^-54 once rounded.
  BOOST_TEST(ulps(absolute("(sqrt (- (* 3 0.1) 0.3))", {0, 1})) == 0x1p25);
  // The product's error reaches the result twice, and cancels.
  BOOST_TEST(ulps(absolute("(let ([p (* x y)]) (- p p))", {1, 1.25}, {1, 1.25})) == 0);
}

BOOST_AUTO_TEST_CASE(products_that_differ_by_a_power_of_two_round_alike) {
  const std::string zero = "(- (* (* 2 x) y) (* 2 (* x y)))";
  const DoubleInterval near_one{1, 1.25};
  BOOST_TEST(ulps(absolute(zero, near_one, near_one)) == 0);
  BOOST_TEST(ulps(allowing({.may_fuse = true}, zero, near_one, near_one)) >= 1);
  BOOST_TEST(ulps(absolute("(- (* (* 3 x) y) (* 3 (* x y)))", near_one, near_one)) >= 1);
  // Among the subnormals they do not: the smaller product loses one more bit.
  BOOST_TEST(ulps(absolute(zero, {0, 0x1p-70}, {0, 0x1p-70}, Format::binary32())) >= 0x1p-126);
}

BOOST_AUTO_TEST_CASE(a_branch_costs_its_jump_only_if_rounding_can_flip_it) {
  BOOST_TEST(ulps(absolute("(if (< x 1) 0 5)", {0, 2})) == 0);
  BOOST_TEST(ulps(absolute("(if (< (* x 3) 1) 0 5)", {0, 2})) == 5 * 0x1p52);
  BOOST_TEST(ulps(absolute("(if (< (* x 3) 1) (/ 1 (- x x)) 5)", {1, 2})) == 0);
}

BOOST_AUTO_TEST_CASE(a_flip_is_named_unless_it_is_ruled_out) {
  const auto flip = [](const std::string& body, DoubleInterval x) {
    return absolute(body, x).may_flip;
  };
  BOOST_TEST(flip("(if (< x 1) 0 5)", {0, 2}) == "");
  BOOST_TEST(flip("(if (< (* x 3) 1) 0 5)", {0, 2}) == "less");
  BOOST_TEST(flip("(if (< (* x 3) 1) 0 5)", {1, 2}) == "");
  BOOST_TEST(flip("(if (< x 1) (floor (* x 3)) 5)", {1, 2}) == "");
  BOOST_TEST(flip("(if (== (* 3 0.1) 0.3) x 5)", {1, 2}) == "equal");
  BOOST_TEST(flip("(fmod (* x 3) 2)", {0, 2}) == "fmod");
  const std::string binade =
      "(! :precision real (pow 2 (floor (log2 (fmax (fabs (* x 1.3)) 0x1p-1022)))))";
  BOOST_TEST(flip(binade, {0.5, 0.9}) == "ulp_base");
  BOOST_TEST(flip(binade, {0.5, 0.7}) == "");
  // Neither of these has a bound.
  BOOST_TEST(flip("(/ 1 (floor x))", {0, 2}) == "");
  BOOST_TEST(flip("(floor (/ 1 x))", {0, 2}) == "floor");
}

BOOST_AUTO_TEST_CASE(stable_branches_cost_only_their_arms) {
  const Kernel kernel = kernel_of("(if (< (* x 3) 4) (* x y) (floor (* x 5)))");
  const Tape base = *compile_criterion(kernel, {}).plain_base;
  const Analysis analysis =
      analyse({&kernel, Format::binary64(), {0}, base, "1", {{1, 2}, {1, 1.25}}, {}, true});
  BOOST_TEST(ulps(analysis) == 0.5);
  BOOST_TEST(contains(analysis.detail, "left out"));
}

BOOST_AUTO_TEST_CASE(a_root_is_bounded_down_to_zero) {
  BOOST_TEST(ulps(absolute("(sqrt (+ (* x x) (* y y)))", {-1, 1}, {-1, 1})) < 2);
}

BOOST_AUTO_TEST_CASE(a_norm_is_bounded_where_its_terms_cancel) {
  for (const char* body :
       {"(let ([u (- x y)] [v (- (* x x) y)]) (sqrt (+ (* u u) (* v v))))",
        "(let ([u (- x y)] [v (- (* 3 x) 1)]) (sqrt (fma u u (* 0.5 (* v v)))))"}) {
    BOOST_TEST(ulps(absolute(body, {0, 1}, {0, 1})) < 4, body);
  }
}

BOOST_AUTO_TEST_CASE(a_bound_is_within_the_range_of_the_values) {
  // The sum is off by a half, and the slope is a million.
  BOOST_TEST(ulps(absolute("(sin (* 1e6 (+ x 0x1p52)))", {0, 1})) == 2 * 0x1p52);
}

BOOST_AUTO_TEST_CASE(feedback_and_cancellation_keep_the_bound_near_a_witness) {
  const std::string lorenz = "[a (+ x (* (* 10 (- y x)) 0.005))]"
                             "[b (+ y (* (- (- (* 28 x) y) (* x z)) 0.005))]"
                             "[z (+ z (* (- (* x y) (* 2.666667 z)) 0.005))] [x a] [y b]";
  const auto stored = [](const std::string& name) {
    return read_file(testing::source_path("tests/data/formulas/" + name + ".fpcore"), 1U << 20U);
  };
  for (const auto& [core, most] : std::vector<std::pair<std::string, double>>{
           {"(FPCore (x y) :pre (and (<= -1 x 1) (<= -1 y 1)) " + repeated(167, turn) + ")", 100},
           {"(FPCore (x) :pre (<= 0.1 x 0.9) " + repeated(334, logistic) + ")", 100},
           {"(FPCore (x y z) :pre (and (<= 1 x 2) (<= 1 y 2) (<= 1 z 2)) " + repeated(70, lorenz) +
                ")",
            30},
           {stored("norm-reaches-zero"), 10},
           {stored("loose-bound"), 10}}) {
    BOOST_TEST_INFO_SCOPE(core.substr(0, 100));
    const Kernel kernel = fpcore::parse_cores(core, "test")[0].kernel;
    const ClaimResult result =
        bound_absolute_error(kernel, allowed_box(kernel, kernel.default_format));
    BOOST_REQUIRE(result.proved_ulps && result.worst);
    BOOST_TEST(*result.proved_ulps < most * result.worst->error.lo);
  }
}

BOOST_AUTO_TEST_CASE(recurrences_keep_bounds_of_the_size_of_their_roundings) {
  // Values stay below 1.5 and weights below 1, so a turn's roundings add less than 2.
  BOOST_TEST(ulps(absolute(repeated(167, turn), {-1, 1}, {-1, 1})) < 2 * 167);
  // Near 0.6 a step rounds by 1/4 + 0.4 / 2, and halves the error before it.
  BOOST_TEST(ulps(absolute(repeated(334, logistic), {0.1, 0.9})) < 0.91);
}

BOOST_AUTO_TEST_CASE(a_graph_keeps_nothing_of_earlier_boxes) {
  using analyser::Arithmetic;
  // More inputs than a word has bits. Some ranges hold zero, so obstacles come and go.
  TapeBuilder builder;
  const std::vector<Node> in = builder.inputs(70);
  const auto apply = [&](Op op, Node a, Node b) {
    return builder.apply(op, Rounding::subject, a, b);
  };
  Node root = apply(Op::div, in[0], in[1]);
  for (std::size_t i = 2; i < in.size(); i += 2) {
    root = apply(i % 4 == 0 ? Op::add : Op::sub, root, apply(Op::mul, in[i], in[i + 1]));
  }
  const Tape tape = builder.finish({&root, 1});
  analyser::Context context{Format::binary32(), {}};
  const analyser::Box domain(in.size(), {0, 9});
  analyser::ErrorGraph used(tape, tape.outputs, context, domain);
  analyser::Box box(in.size(), {1, 2});
  for (std::size_t round = 0; round < 5 * in.size(); ++round) {
    const std::size_t pass = round / in.size();
    const auto lo = static_cast<double>(pass);
    box[round % in.size()] = {lo, lo + 3};
    const Arithmetic arithmetic = round % 23 < 6 ? Arithmetic::affine : Arithmetic::intervals;
    analyser::ErrorGraph fresh(tape, tape.outputs, context, domain);
    used.enclose(box, arithmetic);
    fresh.enclose(box, arithmetic);
    BOOST_TEST_INFO_SCOPE(round);
    BOOST_REQUIRE((used.root(0).obstacle == fresh.root(0).obstacle));
    if (fresh.root(0).obstacle == analyser::Obstacle::none) {
      BOOST_TEST((used.root(0).value == fresh.root(0).value));
      BOOST_TEST(used.error() == fresh.error());
    }
  }
}

BOOST_AUTO_TEST_CASE(only_a_limit_within_reach_gets_the_whole_budget) {
  const Kernel& kernel = find_kernel("mrp_to_dcm");
  const Format format = kernel.default_format;
  const auto bound = [&](double limit) {
    const Problem problem{kernel,
                          format,
                          default_domain({.kernel = kernel}, format).build(),
                          {compile_criterion(kernel, {.limit = limit})}};
    return best_proof(problem, 0).value_or(Proof{infinity}).ulps;
  };
  const double early = bound(100);
  BOOST_TEST((early > 5.5 && early < 6.5), early);
  BOOST_TEST(bound(5.5) <= 5.5);
  // Single points have larger bounds.
  BOOST_TEST(bound(4) == early);
}

BOOST_AUTO_TEST_CASE(no_bound_comes_with_its_reason) {
  BOOST_TEST(contains(reason(absolute("(/ 1 (- x 0.3))", {0, 1})), "division by zero"));
  BOOST_TEST(contains(reason(absolute("(sqrt (- x 1e-30))", {0, 1})), "negative"));
  BOOST_TEST(contains(reason(absolute("(* x x)", {0, 2e154})), "overflow"));
  BOOST_TEST(
      contains(reason(absolute("(* x x)", {0, 2e19}, {0, 0}, Format::binary32())), "overflow"));
  BOOST_TEST(contains(reason(absolute("(* 0 1e999)", {0, 1})), "overflow"));
  BOOST_TEST(contains(reason(absolute("(+ y (log x))", {0, 1})), "outside the domain of log"));
  BOOST_TEST(contains(reason(absolute("(tan x)", {1, 2})), "a pole"));
  BOOST_TEST(reason(absolute("(exp x)", {0, 710})) == "overflow is possible in exp");
  BOOST_TEST(contains(reason(absolute("(tgamma x)", {1, 2})), "no derivative of tgamma"));
  BOOST_TEST(contains(reason(analyse_kernel(kernel_of("(- (* x x) y)"), Format::binary64(),
                                            "abs(out) + tiny", {{1, 2}, {1, 2}})),
                      "vanish"));
}

BOOST_AUTO_TEST_CASE(an_obstacle_names_its_line) {
  TapeBuilder builder;
  const std::vector<Node> in = builder.inputs(2);
  builder.set_origin("filter.c", 7);
  const Node angle = builder.apply(Op::acos, Rounding::subject, in[0]);
  builder.set_origin("filter.c", 8);
  const Node sum = builder.apply(Op::add, Rounding::subject, angle, in[1]);
  Kernel kernel = kernel_of("x");
  kernel.define(builder.finish({&sum, 1}));
  BOOST_TEST(contains(reason(analyse_kernel(kernel, Format::binary64(), "1", {{0, 2}, {0, 1}})),
                      "domain of acos is possible at filter.c:7"));
}

BOOST_AUTO_TEST_CASE(a_function_costs_its_rounding_and_its_slope) {
  BOOST_TEST(ulps(absolute("(sin x)", {0, 100})) == 0.25);
  // The sum is off by half an ulp of [2, 4], and the slope is at most 1/2.
  BOOST_TEST(ulps(absolute("(log (+ x y))", {1, 1.25}, {1, 1.25})) == 0.75);
  BOOST_TEST(ulps(absolute("(pow (* x 3) 2)", {-0.4, 0.4})) < 2);
  BOOST_TEST(ulps(absolute("(hypot (* x 3) (* y 3))", {-1, 1}, {-1, 1})) < 4);
  // Where the slope is unbounded, half the digits go.
  const double at_the_end = ulps(absolute("(acos (* x x))", {0, 1}));
  BOOST_TEST((at_the_end > 0x1p24 && at_the_end < 0x1p30), at_the_end);
}

BOOST_AUTO_TEST_CASE(a_jump_costs_its_gap_only_if_rounding_can_cross_it) {
  BOOST_TEST(ulps(absolute("(floor x)", {-9, 9})) == 0);
  BOOST_TEST(ulps(absolute("(fmod x y)", {1, 9}, {1, 2})) == 0);
  BOOST_TEST(ulps(absolute("(floor (* x 3))", {1.1, 1.3})) == 0);
  BOOST_TEST(ulps(absolute("(floor (* x 3))", {0, 9})) == 0x1p52);
  BOOST_TEST(ulps(absolute("(copysign (* x 3) y)", {-1, 1}, {-2, -1})) == 1);
}

BOOST_AUTO_TEST_CASE(minus_zero_lies_across_a_jump) {
  BOOST_TEST(ulps(absolute("(copysign 1 x)", {0, 1})) == 2 * 0x1p52);
  BOOST_TEST(ulps(absolute("(copysign 1 y)", {0, 1}, {0, 0})) == 2 * 0x1p52);
  BOOST_TEST(ulps(absolute("(atan2 x -1)", {0, 1})) > 6.28 * 0x1p52);
  BOOST_TEST(ulps(absolute("(atan2 x 1)", {-1, 1})) == 0.25);
  BOOST_TEST(ulps(absolute("(pow x y)", {0, 1}, {0, 1})) == 0.25);
  BOOST_TEST(ulps(absolute("(atan2 0 -1)", {0, 1})) < 1);
}

BOOST_AUTO_TEST_CASE(an_inexact_libm_may_leave_a_functions_range) {
  const ProofOptions two{.libm_ulps = 2};
  BOOST_TEST(ulps(allowing(two, "(exp x)", {0.1, 0.6})) == 2);
  BOOST_TEST(ulps(allowing(two, "(exp 0)", {0, 1})) == 2);
  BOOST_TEST(ulps(allowing(two, "(sqrt x)", {1, 3})) == 0.5);
  BOOST_TEST(contains(allowing(two, "(exp x)", {0, 1}).detail, "may err by 2 ulps"));
  for (const char* body : {"(acos (sin x))", "(sqrt (exp (* x -1000)))"}) {
    BOOST_TEST(allowing({}, body, {1, 2}).ulps.has_value(), body);
    BOOST_TEST(!allowing(two, body, {1, 2}).ulps, body);
  }
}

BOOST_AUTO_TEST_CASE(fusing_undoes_exact_cancellation) {
  const ProofOptions any{.may_fuse = true};
  const DoubleInterval near_one{1, 1.25};
  // As written, each of these is exactly zero. A compiler may keep one product's low half.
  for (const char* body : {"(- (* x y) (* x y))", "(- (* 1.1 1.3) (* 1.1 1.3))",
                           "(let ([s (+ (- (* x y)) 1)]) (- s s))", "(- (pow x 2) (pow x 2))"}) {
    BOOST_TEST(ulps(allowing({}, body, near_one, near_one)) < 1e-9, body);
    BOOST_TEST(ulps(allowing(any, body, near_one, near_one)) >= 0.5, body);
  }
  // Fusing the left product in one copy of s, and the right one in the other, gives opposite signs.
  const std::string root = "(let ([s (- (* x y) (* x y))]) (sqrt (* s s)))";
  BOOST_TEST(allowing({}, root, near_one, near_one).ulps.has_value());
  BOOST_TEST(contains(reason(allowing(any, root, near_one, near_one)), "negative"));
  BOOST_TEST(ulps(allowing(any, "(- (* 2 x) (* 2 y))", near_one, near_one)) == 0);
  BOOST_TEST(ulps(allowing(any, "(+ (* x y) x)", near_one, near_one)) == 1.5);
  BOOST_TEST(contains(allowing(any, "x", near_one).detail, "may be fused"));
}

BOOST_AUTO_TEST_CASE(a_product_may_be_fused_through_whatever_a_compiler_simplifies) {
  for (const std::string product :
       {"(/ (* x x) (* 0.1 10))", "(pow x (* 0.1 20))", "(hypot (* x x) 0)", "(/ (* x x) (cos 0))",
        "(* (* x x) (pow x 0))", "(* (* x x) (if (> x 0) 1 -1))"}) {
    // Both inner differences are exact unless the product comes unrounded.
    const std::string body = "(let ([t " + product + "]) (- (- t y) (- t 1.4375)))";
    BOOST_TEST(ulps(allowing({.may_fuse = true}, body, {1.3, 1.35}, {1, 1.1})) >= 0.25, product);
  }
}

BOOST_AUTO_TEST_CASE(a_comparison_that_flushes_says_nothing_of_exact_values) {
  // It takes both for zero, so y may be below x.
  const Kernel kernel =
      kernel_of(":precision binary32 :pre (! :precision binary32 (<= x y)) (- y x)");
  const DoubleInterval subnormal{-0x1p-127, 0x1p-127};
  BOOST_TEST(!analyse_kernel(kernel, Format::binary32().flushing(), "max(1 + 1e39 * (y - x), 0)",
                             {subnormal, subnormal})
                  .ulps);
}

BOOST_AUTO_TEST_CASE(flushing_costs_tiny_where_it_can_happen) {
  const Format format = Format::binary32().flushing();
  BOOST_TEST(ulps(absolute("(- x)", {0, 1}, {0, 0}, format)) == 0);
  BOOST_TEST(ulps(absolute("(* 2 x)", {1, 2}, {0, 0}, format)) == 0);
  BOOST_TEST(ulps(absolute("(* x 0x1p100)", {0, 1}, {0, 0}, format)) >= 0x1p-26 * 0x1p23);
  BOOST_TEST(absolute("(/ 0x1p-20 x)", {0x1p-130, 1}, {0, 0}, format.gradual()).ulps.has_value());
  BOOST_TEST(contains(reason(absolute("(/ 0x1p-20 x)", {0x1p-130, 1}, {0, 0}, format)), "by zero"));
}

BOOST_AUTO_TEST_CASE(an_infinite_end_stands_for_the_last_finite_number) {
  BOOST_TEST(ulps(absolute("(atan x)", DoubleInterval::whole())) == 0.5);
  BOOST_TEST(ulps(absolute("(/ 1 (+ x 1))", {0, infinity}, {0, 0}, Format::binary16())) < 1);
  BOOST_TEST(contains(reason(absolute("(* 2 x)", {0, infinity})), "overflow"));
  BOOST_TEST(contains(reason(absolute("(+ x 1)", {0, infinity})), "range of a double"));
  const Format wide = Format::binary128();
  BOOST_TEST(contains(reason(absolute("x", {0, infinity}, {0, 0}, wide)), "'x' goes beyond"));
  BOOST_TEST(contains(reason(absolute("(* x x)", {0, 1e200}, {0, 0}, wide)), "range of a double"));
}

BOOST_AUTO_TEST_CASE(an_input_may_have_a_format_of_its_own) {
  const auto bound = [](const std::string& own, const std::string& body, const Format& format,
                        DoubleInterval x) {
    const std::string text = "(FPCore ((! :precision " + own + " x)) " + body + ")";
    return ulps(analyse_kernel(fpcore::parse_cores(text, "test")[0].kernel, format, "1", {x}));
  };
  BOOST_TEST(bound("binary32", "(* x x)", Format::binary64(), {1, 2}) == 0);
  BOOST_TEST(bound("binary32", "(* x x)", Format::binary64(), DoubleInterval::whole()) < infinity);
  BOOST_TEST(bound("binary64", "(* x 1)", Format::binary32(), {1, 2}) == 0.5);
}

BOOST_AUTO_TEST_CASE(only_inputs_that_meet_the_precondition_count) {
  BOOST_TEST(ulps(absolute(":pre (<= (+ x y) 2) (+ x y)", {0, 2}, {0, 3})) == 0.5);
  BOOST_TEST(ulps(absolute(":pre (or (<= -2 x -1) (<= 1 x 2)) (/ 1 x)", {-2, 2})) <= 0.5);
  const std::string root = "(sqrt (- (/ (+ x y) 2) y))";
  BOOST_TEST(ulps(absolute(":pre (> x (+ y 1e-9)) " + root, {1, 2}, {1, 2})) < 1e5);
  // This margin is less than the sum's rounding error.
  const std::string third = "(sqrt (- (* 3 (/ x 3)) y))";
  BOOST_TEST(
      contains(reason(absolute(":pre (> x (+ y 1e-17)) " + third, {1, 2}, {1, 2})), "negative"));
  BOOST_TEST(contains(reason(absolute(":pre (> (* x y) 5) x", {1, 2}, {1, 2})), "no input"));
}

BOOST_AUTO_TEST_CASE(a_loop_must_end_wherever_the_precondition_holds) {
  Kernel kernel = kernel_of("(+ x y)");
  kernel.termination = kernel_of(":pre (< (* x y) 3) x").precondition;
  const auto analysis = [&] {
    return analyse_kernel(kernel, Format::binary64(), "1", {{1, 2}, {1, 2}});
  };
  BOOST_TEST(contains(reason(analysis()), "loop"));
  kernel.precondition = kernel_of(":pre (< (+ x y) 3) x").precondition;
  BOOST_TEST(ulps(analysis()) == 1);
  const std::string doubling = "(while (< z 10) ([z x (* z 2)]) z)";
  BOOST_TEST(ulps(absolute(doubling, {1, 3})) == 0);
  BOOST_TEST(contains(reason(absolute(doubling, {0, 3})), "loop"));
}

BOOST_AUTO_TEST_CASE(a_box_may_show_a_subject_equal_to_its_meaning) {
  const auto equal = [](const std::string& subject, const std::string& meaning, DoubleInterval y) {
    Kernel kernel = kernel_of(subject);
    kernel.reference = kernel_of(meaning).reference.tape();
    return analyse_kernel(kernel, Format::binary64(), "1", {{1, 2}, y}).ulps.has_value();
  };
  BOOST_TEST(equal("(fmax x (fabs y))", "(- y)", {-4, -3}));
  BOOST_TEST(!equal("(fmax x (fabs y))", "(- y)", {-4, -1.5}));
  BOOST_TEST(equal("(* (sqrt x) (sqrt (* 4 y)))", "(* 2 (sqrt (* x y)))", {1, 2}));
  BOOST_TEST(!equal("(* (sqrt x) (sqrt (* 2 y)))", "(sqrt (* x y))", {1, 2}));
  BOOST_TEST(equal("(atan2 (* x y) (* y y))", "(atan2 x y)", {1, 2}));
  BOOST_TEST(!equal("(atan2 (* x y) (* y y))", "(atan2 x y)", {-2, -1}));
}

BOOST_AUTO_TEST_CASE(a_subject_must_equal_its_meaning_at_the_true_inputs_too) {
  Kernel kernel = kernel_of("(+ x y)");
  kernel.reference = kernel_of("(if (< x 0) 5 (+ x y))").reference.tape();
  kernel = with_input_error(kernel, std::array{DeclaredError{"x", {.abs = 0.25}}});
  const auto from = [&](double x) {
    return reason(analyse_kernel(kernel, Format::binary64(), "1", {{x, 1}, {0, 0}, {-1, 1}}));
  };
  BOOST_TEST(from(0.25) == "(bound)");
  BOOST_TEST(contains(from(0.125), "meaning"));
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

BOOST_AUTO_TEST_CASE(a_scaling_base_works_in_every_format) {
  const auto site = [](const Format& format, const std::string& base, DoubleInterval f) {
    const DoubleInterval s{0.125, 0.25};
    return ulps(analyse_kernel(find_kernel("force_at_site"), format, base, {s, s, s, f, f, f}));
  };
  for (const Format& format :
       {Format::binary16(), Format::bfloat16(), Format::binary80(), Format::binary128()}) {
    BOOST_TEST(site(format, "norm(f) + tiny", {-1, 1}) < 8, format.name());
  }
  // A subnormal force is lost whole.
  const Format flushing = Format::binary32().flushing();
  BOOST_TEST(site(flushing, "norm(f) + tiny", {-1, 1}) > 0x1p22);
  BOOST_TEST(site(flushing, "norm(f) + tiny", {1, 2}) < 8);
  BOOST_TEST(site(flushing, "norm(f) + tiny / eps", {-1, 1}) < 12);
}

BOOST_AUTO_TEST_CASE(a_witness_above_a_bound_is_a_bug) {
  ClaimResult claim{.worst = Witness{.error = {1, 2}}, .proved_ulps = 1.0};
  BOOST_CHECK_NO_THROW(decide_verdict(claim));
  claim.worst->error.lo = 1.5;
  BOOST_CHECK_THROW(decide_verdict(claim), std::logic_error);
}

BOOST_AUTO_TEST_CASE(fpbench_is_within_a_tenth_of_the_best_published, *testing::needs_shared()) {
  const std::vector<fpcore::Core> cores = fpbench_cores();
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

BOOST_AUTO_TEST_CASE(fpbench_is_bounded_with_functions_and_preconditions,
                     *testing::needs_shared()) {
  const std::vector<fpcore::Core> cores = fpbench_cores();
  const auto bound = [&](const std::string& name) {
    // Two files have the same logexp.
    const auto core = std::ranges::find(cores, name, &fpcore::Core::name);
    BOOST_REQUIRE(core != cores.end());
    const Kernel& kernel = core->kernel;
    const Format format = kernel.default_format;
    Goal goal{&kernel, format, {0}, *compile_criterion(kernel, {}).plain_base};
    for (const AllowedRange& range : allowed_box(kernel, format).ranges) {
      goal.box.push_back(range.hull());
    }
    return std::ldexp(ulps(analyse(goal)), 1 - format.precision);
  };
  // FPTaylor's, with exact inputs and correctly rounded functions.
  BOOST_TEST(bound("exp1x") <= 1.1 * 1.139e-14);
  BOOST_TEST(bound("exp1x_32") <= 1.1 * 6.114e-6);
  BOOST_TEST(bound("logexp") <= 1.1 * 1.051e-15);
  BOOST_TEST(bound("i6") <= 1.1 * 1.923e-6);
  BOOST_TEST(bound("azimuth") <= 1.1 * 4.279e-15);
  // Half an ulp of a sum that is at most 2.
  BOOST_TEST(bound("floudas") == 0x1p-53);
  // Twice the errors that a search finds.
  BOOST_TEST(bound("triangle1") <= 2 * 4.43e-14);
  BOOST_TEST(bound("triangle12") <= 2 * 7.98e-9);
  // What the core itself asks for.
  BOOST_TEST(bound("triangleSorted") <= 2e-9);
}

BOOST_AUTO_TEST_SUITE_END()
