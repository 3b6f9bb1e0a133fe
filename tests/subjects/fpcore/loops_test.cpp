// Loops, arrays and calls, against the same computations in native code and in rationals.
#include <cmath>
#include <random>

#include "subjects/fpcore/cores.hpp"
#include "ulpgauge/measure/criterion.hpp"
#include "ulpgauge/prove/analyser/analyser.hpp"
#include "ulpgauge/support/text.hpp"

using namespace ulpgauge;
using namespace ulpgauge::testing;

namespace {

using Doubles = std::vector<double>;

template <class T> T tenths(T x, T step) {
  T sum = 0;
  for (T t = 0; t < 1; t += step) {
    sum += x * t;
  }
  return sum;
}
const std::string tenths_core =
    "(FPCore (x) (while (< t 1) ([t 0 (+ t 0.1)] [sum 0 (+ sum (* x t))]) sum))";

/// The number of halvings that bring x to 1 or less, plus what is left of x.
template <class T> T halvings(T x) {
  int count = 0;
  for (; x > 1; ++count) {
    x /= 2;
  }
  return x + count;
}
const std::string halvings_loop = "(while* (> x 1) ([x x (/ x 2)] [n 0 (+ n 1)]) (+ x n))";

template <class T> std::vector<T> product(const Doubles& in) {
  std::vector<T> out(4);
  for (std::size_t k = 0; k < 12; ++k) {
    const std::size_t entry = k / 3;
    out[entry] += T(in[entry / 2 * 3 + k % 3]) * T(in[6 + k % 3 * 2 + entry % 2]);
  }
  return out;
}

} // namespace

BOOST_AUTO_TEST_SUITE(fpcore_loops)

BOOST_AUTO_TEST_CASE(starred_forms_bind_in_turn) {
  BOOST_TEST(value_of("(while (< i 3) ([i 0 (+ i 1)] [s 0 (+ s i)]) s)") == 3);
  BOOST_TEST(value_of("(while* (< i 3) ([i 0 (+ i 1)] [s 0 (+ s i)]) s)") == 6);
  BOOST_TEST(value_of("(while FALSE ([x y 0] [y x 0]) y)") == 2);
  BOOST_TEST(value_of("(while* FALSE ([x y 0] [y x 0]) y)") == 3);
  BOOST_TEST(value_of("(for ([i 10]) ([a 0 b] [b 1 (+ a b)]) a)") == 55);
  BOOST_TEST(value_of("(for* ([i 10]) ([a 0 b] [b 1 (+ a b)]) a)") == 512);
  BOOST_TEST(value_of("(for ([i 2] [j 3]) ([s 0 (+ (* 10 s) (+ (* 3 i) j))]) s)") == 12345);
  BOOST_TEST(value_of("(+ (for ([x 0]) ([y 7 0]) y) (* x y))") == 13);
  BOOST_TEST(value_of("(for ([i x] [j y]) ([s 0 (+ s 1)]) s)") == 6);
  BOOST_TEST(computed(xy_kernel("(tensor* ([i 4]) ([s 0 (+ s i)] [t 0 (* x s)]) t)"), {2, 3}) ==
             Doubles({0, 2, 6, 12}));
}

BOOST_AUTO_TEST_CASE(the_subject_and_the_meaning_each_run_their_own_passes) {
  const Kernel kernel = kernel_of(tenths_core);
  // Eleven passes in binary64, and ten in real numbers and in binary32.
  BOOST_TEST(computed(kernel, {3})[0] == tenths(3.0, 0.1));
  BOOST_TEST(means(kernel, {3}, Rational(27, 2)));
  BOOST_TEST(tenths(3.0, 0.1) > 16);
  const Kernel single = fpcore::parse_cores(tenths_core, "f", Format::binary32())[0].kernel;
  BOOST_TEST(computed(single, {3})[0] == double{tenths(3.0F, 0.1F)});
  BOOST_TEST((terminates(kernel, {3}) && terminates(single, {3})));
  // An irrational step is enclosed: 22 * sqrt(2) < 10 * pi < 23 * sqrt(2).
  BOOST_TEST(means(xy_kernel("(while (< t (* 10 PI)) ([t 0 (+ t (sqrt 2))] [n 0 (+ n 1)]) n)"),
                   {2, 3}, 23));
  const Kernel branch = xy_kernel("(for ([i 1]) ([z 0 (if (== (* 3 0.1) 0.3) x y)]) z)");
  BOOST_TEST((computed(branch, {2, 3})[0] == 3 && means(branch, {2, 3}, 2)));
}

BOOST_AUTO_TEST_CASE(a_loop_is_trusted_only_in_formats_that_run_it_alike) {
  const auto holds_in = [](Kernel kernel, const Format& format) {
    kernel.default_format = format;
    return terminates(kernel, Inputs(kernel.inputs.size(), 1));
  };
  BOOST_TEST(!holds_in(kernel_of(tenths_core), Format::binary32()));
  BOOST_TEST(!holds_in(kernel_of(tenths_core), Format::mpfr(54)));
  const Kernel counted = xy_kernel("(while (< i 3000) ([i 0 (+ i 1)] [t 0 (+ t x)]) t)");
  BOOST_TEST((holds_in(counted, Format::mpfr(12)) && holds_in(counted, Format::binary128())));
  BOOST_TEST((!holds_in(counted, Format::mpfr(11)) && !holds_in(counted, Format::ieee(4, 20))));
  const Kernel underflows = xy_kernel("(while (and (> t 0) (< i 99)) ([t 1e-300 (/ t 2)] "
                                      "[i 0 (+ i 1)]) i)");
  BOOST_TEST(holds_in(underflows, Format::binary64()));
  BOOST_TEST(!holds_in(underflows, Format::binary64().flushing()));
}

BOOST_AUTO_TEST_CASE(constants_are_decided_as_a_flushing_format_reads_them) {
  // In the loop the condition is decided as the core is read; outside one it is on the tape.
  for (const auto& [condition, holds] : std::vector<std::pair<std::string, double>>{
           {"(< 0 1e-310)", 0},
           {"(== (* 1e-310 1e300) 0)", 1},
           {"(< 0 (! :precision binary32 1e-40))", 0},
           {"(< 0 (! :precision binary16 1e-6))", 1},
           {"(< 0 (! :precision binary128 (fabs (- 1e-310))))", 1}}) {
    for (const std::string& body :
         {condition, "(for ([i 1]) ([z 0 (if " + condition + " 1 0)]) z)"}) {
      const auto cores =
          fpcore::parse_cores("(FPCore () " + body + ")", "f", Format::binary64().flushing());
      BOOST_TEST(computed(cores[0].kernel, {})[0] == holds, body);
    }
  }
}

BOOST_AUTO_TEST_CASE(endless_recursion_soon_uses_up_its_file) {
  std::string text;
  for (int k = 0; k < 300; ++k) {
    text += "(FPCore f (x) (f x))";
  }
  const auto cores = fpcore::parse_cores(
      text + "(FPCore g (x) (- x)) (FPCore (x) (for ([i 2]) ([s x (g s)]) s))", "f");
  BOOST_TEST(contains(cores[0].unsupported, "over 1000 deep"));
  BOOST_TEST(contains(cores[299].unsupported, "its file's 8000000 steps"));
  BOOST_TEST(cores.back().unsupported == "");
}

BOOST_AUTO_TEST_CASE(the_verbs_unroll_for_the_format_that_they_are_given) {
  const Scratch scratch;
  scratch.write("f.fpcore",
                "(FPCore (x) :pre (== x 1) (while (< t 1) ([t 0 (+ t 0.1)] [n 0 (+ n x)]) n))");
  const std::string eval = "printf 'x\\n1\\n' | ulpgauge eval f.fpcore -";
  BOOST_TEST(contains(scratch.shell(eval).out, "1,11"));
  BOOST_TEST(contains(scratch.shell(eval + " --format binary32").out, "1,10"));
  scratch.write("e.toml", "kernel = 'f.fpcore'\nformat = 'binary32'\nsamples = 1\n"
                          "[[claim]]\nbase = '1'\nulps = 0\n");
  const Finished run = scratch.shell("ulpgauge run e.toml --out results");
  BOOST_TEST(run.code == 0, run.out << run.err);
}

BOOST_AUTO_TEST_CASE(an_open_loop_is_right_wherever_it_terminates) {
  const Kernel kernel = kernel_of("(FPCore (x) " + halvings_loop + ")");
  for (const double x : {-1.0, 1.0, 1.1, 1e3, 1e50, 0x1p256}) {
    BOOST_TEST(computed(kernel, {x})[0] == halvings(x));
    BOOST_TEST((terminates(kernel, {x}) && means(kernel, {x}, halvings<Rational>(x))));
  }
  BOOST_TEST(!terminates(kernel, {0x1.0001p256}));
  BOOST_TEST(contains(kernel.conventions, "256 passes"));
  // At 2^-60 only the subject ends, and at 2^60 only the meaning does.
  const Kernel absorbs = xy_kernel("(while (!= (+ t x) t) ([t y t]) t)");
  BOOST_TEST((terminates(absorbs, {0, 1}) && !terminates(absorbs, {0x1p-60, 1})));
  BOOST_TEST(!terminates(xy_kernel("(while (<= t x) ([t x (+ t 1)]) t)"), {0x1p60, 0}));
}

BOOST_AUTO_TEST_CASE(only_loops_on_the_path_taken_must_end) {
  for (const std::string& body :
       {"(if (< y 0) " + halvings_loop + " 0)", "(if (>= y 0) 0 " + halvings_loop + ")",
        "(and (< y 0) (< 0 " + halvings_loop + "))", "(or (>= y 0) (< 0 " + halvings_loop + "))",
        "(while (and (< y 0) (< i 1)) ([i 0 (+ i 1)] [z 0 " + halvings_loop + "]) z)"}) {
    const Kernel kernel = xy_kernel(body);
    BOOST_TEST((terminates(kernel, {1e300, 1}) && terminates(kernel, {9, -1})), body);
    BOOST_TEST(!terminates(kernel, {1e300, -1}), body);
  }
  // A counter ends this loop, whatever the inputs are.
  const Kernel capped = xy_kernel("(while (and (< x y) (< i 5)) ([i 0 (+ i 1)]) i)");
  BOOST_TEST((terminates(capped, {2, 3}) && computed(capped, {2, 3})[0] == 5));
  const Kernel scan =
      xy_kernel("(while (< s x) ([i 0 (+ i 1)] [s 0 (+ s (ref (array 1 2) i))]) i)");
  BOOST_TEST((terminates(scan, {3, 0}) && computed(scan, {3, 0})[0] == 2));
  BOOST_TEST(!terminates(scan, {4, 0}));
}

BOOST_AUTO_TEST_CASE(nested_open_loops_get_fewer_passes) {
  const Kernel kernel =
      xy_kernel("(while (> y 0) ([y y (- y 1)] [x x (* 9 " + halvings_loop + ")]) x)");
  BOOST_TEST(contains(kernel.conventions, "64 passes"));
  BOOST_TEST(computed(kernel, {99, 2})[0] == 9 * halvings(9 * halvings(99.0)));
  BOOST_TEST((terminates(kernel, {99, 64}) && !terminates(kernel, {99, 65})));
}

/// Fused, 10 * 0.1 - 1 is positive; a libm may put log2(8) on either side of 3.
BOOST_AUTO_TEST_CASE(a_decision_that_a_platform_could_change_is_not_proved_for_it) {
  const auto is_proved = [](const std::string& body, const ProofOptions& options) {
    const Kernel kernel = fpcore::parse_cores("(FPCore (x) " + body + ")", "f").at(0).kernel;
    const Criterion absolute = compile_criterion(kernel, {});
    const Goal goal{&kernel, Format::binary64(), absolute.outputs, *absolute.plain_base,
                    "1",     {{1, 2}},           options};
    return analyse(goal).ulps.has_value();
  };
  const auto doubling = [](const std::string& condition) {
    return "(while " + condition + " ([i 0 (+ i 1)] [s x (* s 2)]) s)";
  };
  const ProofOptions fused{.may_fuse = true};
  const ProofOptions libm{.libm_ulps = 2};
  for (const auto& [body, options] : std::vector<std::pair<std::string, ProofOptions>>{
           {doubling("(<= (- (* i 0.1) 1) 0)"), fused},
           {"(ref (array (if (== (- (* 0.1 10) 1) 0) x 0)) 0)", fused},
           {doubling("(< i (log2 8))"), libm},
           {"(ref (array 0 0 0 x) (floor (log2 8)))", libm}}) {
    BOOST_TEST(is_proved(body, {}), body);
    BOOST_TEST(!is_proved(body, options), body);
  }
  BOOST_TEST(is_proved(doubling("(< (* i 0.1) 0.95)"), fused));
  BOOST_TEST(is_proved(doubling("(< i (log2 9))"), libm));
}

BOOST_AUTO_TEST_CASE(what_is_too_long_is_refused_with_the_limit) {
  BOOST_TEST(value_of("(for ([i 10000]) ([s 0 (+ s x)]) s)") == 20000);
  for (const auto& [body, limit] : std::vector<std::pair<std::string, std::string>>{
           {"(while TRUE () x)", "a loop of over 10000 passes"},
           {"(for ([i 10001]) () x)", "a loop of over 10000 passes"},
           {"(tensor ([i 1e30]) x)", "a loop of over 10000 passes"},
           {"(while (> (+ 1 e) 1) ([e 1 (/ e 2)]) e)", "passes in real arithmetic"},
           {"(for ([i 9999] [j 9999]) ([x x (* x y)]) x)", "over 100000 operations"},
           {"(ref (tensor ([i 9999] [j 9999]) x) 0 0)", "over 1000000 steps"},
           {"(while TRUE ([a x (array a a)]) x)", "over 8 dimensions"},
           {"(tensor ([i 257]) x)", "over 256"},
           {"(tensor ([i x]) x)", "not a constant"},
           {":pre (< 0 " + halvings_loop + ") x", "depends on the inputs in :pre"}}) {
    BOOST_TEST(contains(obstacle_in(body), limit));
  }
  BOOST_TEST(contains(core_of("(FPCore f (x) (+ 1 (f x)))").unsupported, "over 1000 deep"));
  BOOST_TEST(contains(core_of("(FPCore f (n) (if (< n 1) 1 (+ (f (- n 1)) (f (- n 1)))))"
                              "(FPCore () (f 60))")
                          .unsupported,
                      "over 1000000 steps"));
}

BOOST_AUTO_TEST_CASE(a_matrix_product_matches_native_code) {
  const Kernel kernel = kernel_of(R"(
(FPCore times ((a m n) (b n p))
 (tensor ([i m] [j p]) (for ([k n]) ([s 0 (+ s (* (ref a i k) (ref (ref b k) j)))]) s)))
(FPCore ((a 2 n) (b n 2)) :pre (== n 3) (times a b)))");
  BOOST_TEST(join(columns_of(kernel.inputs), " ") ==
             "a00 a01 a02 a10 a11 a12 b00 b01 b10 b11 b20 b21");
  BOOST_TEST(join(columns_of(kernel.outputs), " ") == "out_00 out_01 out_10 out_11");
  BOOST_TEST((kernel.inputs[1].shape == Shape{3, 2}));
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 20; ++trial) {
    Doubles in(12);
    std::ranges::generate(in, [&] { return static_cast<double>(random() >> 11U) * 0x1p-52 - 1; });
    const Inputs inputs(in.begin(), in.end());
    BOOST_TEST(computed(kernel, inputs) == product<double>(in));
    for (std::size_t k = 0; k < 4; ++k) {
      BOOST_TEST(means(kernel, inputs, product<Rational>(in)[k], k));
    }
  }
}

BOOST_AUTO_TEST_CASE(arrays_are_values) {
  const std::string grid = "(let ([a (tensor ([i 2] [j 5]) (+ (* 10 i) j))]) ";
  BOOST_TEST(computed(xy_kernel(grid + "(array (dim a) (size a 0) (size a 1) (ref a 1 y)))"),
                      {2, 3}) == Doubles({2, 2, 5, 13}));
  const Kernel picks = xy_kernel(grid + "(ref a x y))");
  BOOST_TEST(
      (terminates(picks, {1, 4}) && !terminates(picks, {2, 4}) && !terminates(picks, {1, 0.5})));
  BOOST_TEST(computed(xy_kernel("(if (< x y) (array x y) (array y x))"), {5, 4}) ==
             Doubles({4, 5}));
  BOOST_TEST(join(columns_of(kernel_of("(FPCore ((v 2) v1) v1)").inputs), " ") == "v_0 v_1 v1");
  BOOST_TEST(kernel_of("(FPCore ((m 2 11)) 0)").inputs[0].columns.back() == "m1_10");
  BOOST_TEST(contains(obstacle_in("(array x (array y))"), "rows differ"));
  BOOST_TEST(contains(obstacle_in("(if (< x y) (array x) (array x y))"), "size depends"));
  BOOST_TEST(contains(core_of("(FPCore ((v n)) n)").unsupported, "(== n N)"));
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {"(FPCore ((v 2)) (ref v 2))", "f:1:24: the index is '2', and not one from 0 to 1"},
           {"(FPCore ((v 2)) (+ v 1))", "a number is expected here, and not an array"},
           {"(FPCore ((v 2)) (size v 1))", "no dimension 1"},
           {"(FPCore (x) (ref x 0))", "has no entries"},
           {"(FPCore ((v 1.5)) 0)", "a size is a whole number"},
           {"(FPCore (x) (while TRUE ([x x]) x))", "[NAME START UPDATE]"},
           {"(FPCore f ((v 3)) 0) (FPCore g (x) (f (array x x)))", "the size '3' that 'v'"},
           {"(FPCore f (x) x) (FPCore g (x) (f x x))", "'f' takes 1 operand, but has 2"},
           {"(FPCore f (x) y) (FPCore g (y) (f y))", "'y' is not defined"}}) {
    BOOST_TEST(contains(refusal_of(text), message));
  }
}

BOOST_AUTO_TEST_CASE(a_called_core_computes_in_its_own_precision) {
  const std::string third = "(FPCore third (x) :precision binary32 (/ x 3))";
  const Kernel narrow = kernel_of(third + "(FPCore (x) (* x (third x)))");
  BOOST_TEST(computed(narrow, {0.1})[0] == 0.1 * double{0.1F / 3});
  BOOST_TEST(means(narrow, {0.1}, Rational(0.1) * Rational(0.1) / 3));
  const Kernel wide =
      kernel_of("(FPCore f (x) (/ x 3)) (FPCore (x) :precision binary32 (- (f x) 0.25))");
  BOOST_TEST(computed(wide, {1})[0] == double{static_cast<float>(1.0 / 3 - 0.25)});
  BOOST_TEST(means(kernel_of(third + "(FPCore (x) :spec (third x) x)"), {1}, Rational(1, 3)));
  const auto cores =
      fpcore::parse_cores("(FPCore () (f 5)) (FPCore f (n) (if (< n 1) 1 (* n (f (- n 1)))))"
                          "(FPCore f (n) (- n)) (FPCore () (f 5))",
                          "f");
  BOOST_TEST((computed(cores[0].kernel, {})[0] == 120 && computed(cores[3].kernel, {})[0] == -5));
}

BOOST_AUTO_TEST_SUITE_END()
