// Constants, precisions, conditions and names.
#include <cmath>
#include <limits>

#include "subjects/fpcore/cores.hpp"
#include "ulpgauge/measure/precondition.hpp"

using namespace ulpgauge;
using namespace ulpgauge::testing;

BOOST_AUTO_TEST_SUITE(fpcore_numbers)

BOOST_AUTO_TEST_CASE(constants_are_those_of_math_h) {
  for (const auto& [name, value] :
       std::vector<std::pair<std::string, long double>>{{"E", M_El},
                                                        {"LOG2E", M_LOG2El},
                                                        {"LOG10E", M_LOG10El},
                                                        {"LN2", M_LN2l},
                                                        {"LN10", M_LN10l},
                                                        {"PI", M_PIl},
                                                        {"PI_2", M_PI_2l},
                                                        {"PI_4", M_PI_4l},
                                                        {"M_1_PI", M_1_PIl},
                                                        {"M_2_PI", M_2_PIl},
                                                        {"M_2_SQRTPI", M_2_SQRTPIl},
                                                        {"SQRT2", M_SQRT2l},
                                                        {"SQRT1_2", M_SQRT1_2l},
                                                        {"(PI)", M_PIl},
                                                        {"(digits -3 -2 10)", -0.03L},
                                                        {"(digits 5 3 7)", 1715}}) {
    BOOST_TEST(value_of(name) == static_cast<double>(value), name);
    BOOST_TEST(value_of(":precision binary32 " + name) == double{static_cast<float>(value)}, name);
  }
  BOOST_TEST(value_of("(let ([E x]) E)") == 2);
  BOOST_TEST(contains(refusal_of("(FPCore () (digits 1 1e9 2))"), "exponent is too large"));
  BOOST_TEST(contains(refusal_of("(FPCore () (digits 1 1 1))"), "base is less than 2"));
  BOOST_TEST(contains(refusal_of("(FPCore () (digits 1.5 1 2))"), "a whole number"));
}

BOOST_AUTO_TEST_CASE(herbies_operators_read_from_left_to_right) {
  BOOST_TEST(value_of("(+ 1e16 1 1)") == 1e16);
  BOOST_TEST(value_of("(+ 1 1 1e16)") == 1e16 + 2);
  BOOST_TEST(value_of("(- 10 x y)") == 5);
  BOOST_TEST(value_of("(/ 12 x y)") == 2);
  BOOST_TEST(value_of("(* (+ x) (/ x) (sqr y) (cube x))") == 72);
  BOOST_TEST(value_of("(ldexp y x)") == 12);
  BOOST_TEST(value_of("(!= x y 4)") == 1);
  BOOST_TEST(value_of("(!= x y 2)") == 0);
}

BOOST_AUTO_TEST_CASE(tests_and_infinities_follow_c) {
  using Test = bool (*)(double);
  const std::vector<std::pair<std::string, Test>> tests{
      {"(isnan x)", [](double x) { return std::isnan(x); }},
      {"(isinf x)", [](double x) { return std::isinf(x); }},
      {"(isnormal x)", [](double x) { return std::isnormal(x); }},
      {"(signbit x)", [](double x) { return std::signbit(x); }},
      {"(< x INFINITY)", [](double x) { return x < infinity; }},
      {"(<= x INFINITY)", [](double x) { return x <= infinity; }},
      {"(> x (- INFINITY))", [](double x) { return x > -infinity; }},
      {"(== INFINITY x)", [](double x) { return x == infinity; }},
      {"(!= x NAN)", [](double) { return true; }},
      {"(< 0 (fmin INFINITY x))", [](double x) { return 0 < std::fmin(infinity, x); }},
      {"(< 0 (fmax x NAN))", [](double x) { return 0 < x; }}};
  for (const auto& [text, native] : tests) {
    const Kernel kernel = kernel_of("(FPCore (x) " + text + ")");
    for (const double x :
         {-infinity, -2.0, -0x1p-1023, 0.0, 0x1p-1022, 1.0, infinity, std::nan("")}) {
      const int expected = native(x) ? 1 : 0;
      BOOST_TEST(computed(kernel, {x})[0] == expected, text << " at " << x);
      BOOST_TEST((!std::isfinite(x) || means(kernel, {x}, expected)), text << " at " << x);
    }
  }
  BOOST_TEST(value_of("(signbit (- 0))") == 1);
  BOOST_TEST(value_of("(isnormal (! :precision binary32 1e-40))") == 0);
  const Kernel least = xy_kernel("(for ([i 2]) ([m INFINITY (fmin m (ref (array y x) i))]) m)");
  BOOST_TEST((computed(least, {2, 3})[0] == 2 && means(least, {2, 3}, 2)));
  const AllowedBox box = allowed_box(
      xy_kernel(":pre (and (<= 1 x INFINITY) (< (- INFINITY) y 2)) x"), Format::mpfr(3));
  BOOST_TEST((box.is_whole && box.ranges[0].lo == 1 && box.ranges[1].hi == 1.75));
}

BOOST_AUTO_TEST_CASE(each_precision_has_its_own_range) {
  BOOST_TEST(value_of("(! :precision binary16 (* x 32752))") == 65504);
  BOOST_TEST(value_of("(! :precision (float 5 16) (* x 32768))") == infinity);
  BOOST_TEST(value_of("(! :precision bfloat16 (+ 256 y))") == 260);
  BOOST_TEST(value_of(":precision binary80 (/ (* 1e4000 y) 1e4000)") == 3);
  BOOST_TEST(value_of("(! :precision binary80 (- (+ x 0x1p-62) x))") == 0x1p-62);
  BOOST_TEST(value_of("(! :precision binary80 (- (+ x 0x1p-63) x))") == 0);
  BOOST_TEST(value_of(":precision binary128 (- (+ x 0x1p-111) x)") == 0x1p-111);
  BOOST_TEST(value_of("(if (< x y) (! :precision (float 17 64) 0x1p17000) x)") == infinity);
  BOOST_TEST(value_of("(log2 (if (< x y) (! :precision (float 17 64) 0x1p17000) x))") == 17000);
  const Kernel mixed = kernel_of("(FPCore ((! :precision binary16 v 2) y) (* (ref v 1) y))");
  BOOST_TEST((mixed.inputs[0].format == Format::binary16() && !mixed.inputs[1].format));
  BOOST_TEST(computed(mixed, {1, 3, 0.1})[0] == 3 * 0.1);
}

BOOST_AUTO_TEST_CASE(a_real_part_is_rounded_once_or_refused) {
  const double x = 1 + 0x1p-30;
  for (const auto& [body, expected] : std::vector<std::pair<std::string, double>>{
           {"(- (! :precision real (* x x)) y)", std::fma(x, x, -1)},
           {"(- y (! :precision real (* x x)))", std::fma(-x, x, 1)},
           {"(cast (! :precision real (+ -1 (* x x))))", std::fma(x, x, -1)},
           {"(cast (! :precision real (- (* 3 0.1) 0.3)))", 0},
           {"(cast (! :precision real (sqrt x)))", std::sqrt(x)},
           {"(* x (! :precision real (* 2.5 0.1)))", x / 4},
           {"(! :precision real x)", x}}) {
    BOOST_TEST(computed(xy_kernel(body), {x, 1})[0] == expected, body);
  }
  BOOST_TEST(contains(obstacle_in("(* x (! :precision real 0.1))"), "around a real operand"));
  BOOST_TEST(contains(obstacle_in("(cast (! :precision real (sin (* x y))))"), "a real operand"));
  BOOST_TEST(contains(obstacle_in("(! :precision real (* x y))"), "a result in the precision"));
  BOOST_TEST(contains(obstacle_in(":precision real x"), "a whole core"));
}

BOOST_AUTO_TEST_CASE(integers_never_round) {
  BOOST_TEST(
      value_of(":precision bfloat16 (while (< i 512) ([i 0 (# (+ i 1))] [n 0 (# (- n 3))]) n)") ==
      -1536);
  BOOST_TEST(contains(obstacle_in("(! :precision integer (* 94906267 94906267))"), "53 bits"));
  BOOST_TEST(contains(obstacle_in("(! :precision integer (/ 7 2))"), "a fraction"));
  const auto of_count = [](const std::string& rest) {
    return "(FPCore ((! :precision integer n)) :precision binary32 " + rest + ")";
  };
  const Kernel square = kernel_of(of_count("(! :precision integer (floor (/ (* n n) 2)))"));
  BOOST_TEST((square.inputs[0].role == Role::count));
  BOOST_TEST(computed(square, {94906265})[0] == 4503599568125112.0);
  BOOST_TEST((terminates(square, {94906265}) && !terminates(square, {94906267})));
  BOOST_TEST(!meets_precondition(square, square.default_format, Inputs{-1}));
  const Kernel half = kernel_of(of_count("(! :precision integer (/ n 2))"));
  BOOST_TEST((terminates(half, {6}) && !terminates(half, {7})));
  BOOST_TEST(contains(core_of(of_count(":pre (<= -5 n 5) n")).unsupported, "negative values"));
}

BOOST_AUTO_TEST_CASE(a_spec_may_negate_a_comparison_of_arguments) {
  BOOST_TEST(means(xy_kernel(":spec (if (not (< x y)) 0 1/3) x"), {2, 3}, Rational(1, 3)));
}

BOOST_AUTO_TEST_CASE(an_argument_may_have_a_name_that_bases_use) {
  const Scratch scratch;
  // The product of 3 and 1 + 2^-52 is a tie: its error is 2^-52, which is 1 eps and 1/2 ulp.
  for (const std::string name : {"eps", "tiny", "ulp", "out", "computed", "pi", "ε", "φ₁"}) {
    BOOST_TEST_INFO_SCOPE(name);
    const bool is_reserved = name.size() > 2 && name != "φ₁";
    scratch.write("f.fpcore", "(FPCore (x " + name + ") :pre (and (<= 1 x 2) (<= 1 " + name +
                                  " 4)) (* x " + name + "))");
    std::string text = "kernel = 'f.fpcore'\nsamples = 1\n[inputs]\nx = '0x1.0000000000001p0'\n'" +
                       name + "' = 3\n";
    for (const auto& [base, ulps] : std::vector<std::pair<std::string, double>>{
             {"eps * 0x1p52 + tiny", 1},
             {"ulp", 0.5},
             {"out + computed", 1.0 / 6},
             {(is_reserved ? "arg_" : "") + name, 1.0 / 3}}) {
      for (const auto& [factor, verdict] : {std::pair(1.01, "held"), std::pair(0.99, "refuted")}) {
        text += "[[claim]]\nbase = '" + base + "'\nulps = " + std::to_string(factor * ulps) +
                "\nexpect = '" + verdict + "'\n";
      }
    }
    scratch.write("e.toml", text);
    const Finished run = scratch.shell("ulpgauge run e.toml --out results");
    BOOST_TEST(run.code == 0, run.out << run.err);
    const Finished bound =
        scratch.shell("ulpgauge bound f.fpcore --at x=0x1.0000000000001p0 --at " + name + "=3");
    BOOST_TEST(contains(bound.out, "error >= 2.22e-16"));
    BOOST_TEST(contains(bound.out, " " + name + " = 0x1.8p+1"));
    const Finished check = scratch.shell(
        "ulpgauge sample f.fpcore --samples 9 >t.csv && ulpgauge check f.fpcore t.csv --own");
    BOOST_TEST(check.code == (name == "out" ? 2 : 0), check.err);
  }
}

BOOST_AUTO_TEST_SUITE_END()
