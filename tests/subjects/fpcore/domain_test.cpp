// Which inputs a claim about a core covers, in every verb.
#include <cmath>

#include <nlohmann/json.hpp>

#include "support/experiments.hpp"
#include "ulpgauge/measure/precondition.hpp"
#include "ulpgauge/number/numeral.hpp"
#include "ulpgauge/number/rational.hpp"
#include "ulpgauge/subjects/fpcore/core.hpp"

using namespace ulpgauge;
using namespace ulpgauge::testing;

BOOST_AUTO_TEST_SUITE(fpcore_domains)

namespace {

fpcore::Core core_with(const std::string& pre) {
  return fpcore::parse_cores("(FPCore (x) :pre " + pre + " x)", "f")[0];
}

/// "LO HI" in hex, and then " and more" unless the box is the whole precondition.
std::string box_of(const std::string& pre, const Format& format = Format::binary64()) {
  const AllowedBox box = allowed_box(core_with(pre).kernel, format);
  return to_hex(box.ranges[0].lo) + ' ' + to_hex(box.ranges[0].hi) +
         (box.is_whole ? "" : " and more");
}

struct Files : Scratch {
  /// Of the one claim of an experiment on `core`, whose text starts with `rest`.
  [[nodiscard]] ClaimResult run(const std::string& core, const std::string& rest,
                                const std::string& ulps) const {
    write("f.fpcore", core);
    write("e.toml", "kernel = 'f.fpcore'\nsamples = 500\n" + rest +
                        "\n[[claim]]\nbase = '1'\nexpect = 'any'\nulps = " + ulps);
    const Finished done = shell("ulpgauge run e.toml --out results");
    BOOST_TEST_REQUIRE(done.code == 0, done.err);
    return read_results(*this, "results/e.json").claims.at(0);
  }

  [[nodiscard]] nlohmann::json bound(const std::string& core) const {
    write("f.fpcore", core);
    return nlohmann::json::parse(shell("ulpgauge bound f.fpcore --json").out).at(0);
  }
};

} // namespace

BOOST_AUTO_TEST_CASE(the_box_ends_at_the_last_numbers_of_the_format) {
  BOOST_TEST(box_of("(< 1 x 2)") == "0x1.0000000000001p+0 0x1.fffffffffffffp+0");
  BOOST_TEST(box_of("(< 1 x 2)", Format::binary32()) == "0x1.000002p+0 0x1.fffffep+0");
  BOOST_TEST(box_of("(< 1 x 2)", Format::mpfr(65)) ==
             "0x1.0000000000000001p+0 0x1.ffffffffffffffffp+0");
  BOOST_TEST(box_of("(let ([k (/ 1 4)]) (>= 0.1 x (- k)))") == "-0x1p-2 0x1.9999999999999p-4");
  BOOST_TEST(box_of("(and (== x 3) (<= x 5))") == "0x1.8p+1 0x1.8p+1");
  BOOST_TEST(box_of("(< 0 x 1e39)", Format::binary32()) == "0x1p-149 0x1.fffffep+127");
  BOOST_TEST(box_of("(>= x 0)") == "0x0p+0 inf");
  BOOST_TEST(box_of("(< (fabs x) 2)", Format::mpfr(5)) == "-0x1.fp+0 0x1.fp+0");
  BOOST_TEST(box_of("(< 2 (fabs x))") == "-inf inf and more");
  // No enclosure tells whether 1 is below this limit, so the box keeps it.
  BOOST_TEST(box_of("(< x (* 3 1/3))") == "-inf 0x1p+0 and more");
}

BOOST_AUTO_TEST_CASE(ranges_come_through_logic_and_arithmetic) {
  BOOST_TEST(box_of("(or (<= 0 x 1) (<= 2 x 3))") == "0x0p+0 0x1.8p+1 and more");
  BOOST_TEST(box_of("(not (or (< x 1) (> x 2)))") == "0x1p+0 0x1p+1");
  BOOST_TEST(box_of("(let ([d (- x 3)]) (<= (fabs d) 1))") == "0x1p+1 0x1p+2");
  BOOST_TEST(box_of("(< (* x x) 4)") == "-0x1.fffffffffffffp+0 0x1.fffffffffffffp+0");
  BOOST_TEST(box_of("(<= 1 (fabs x) 2)") == "-0x1p+1 0x1p+1 and more");
  BOOST_TEST(box_of("(<= (sqrt x) 3)") == "0x0p+0 0x1.2p+3");
  BOOST_TEST(box_of("(<= 0 (log2 x) 3)") == "0x1p+0 0x1p+3");
  BOOST_TEST(box_of("(and (<= 0 x 1) (> (* x x) 2))") == "inf -inf and more");
  const Kernel chain = fpcore::parse_cores("(FPCore (x y z) :pre (<= 1 x y z 2) x)", "f")[0].kernel;
  for (const AllowedRange& range : allowed_box(chain, Format::binary64()).ranges) {
    BOOST_TEST((range.lo == 1 && range.hi == 2));
  }
}

BOOST_AUTO_TEST_CASE(the_box_agrees_with_rationals) {
  constexpr int bits = 70;
  const Rational ulp(1, mpz_class(1) << (bits - 1));
  for (int numerator = 25; numerator < 48; ++numerator) {
    const Rational limit = Rational(numerator) / 24;
    const Kernel kernel = core_with("(< x " + limit.get_str() + ")").kernel;
    const Rational last = to_rational(allowed_box(kernel, Format::mpfr(bits)).ranges[0].hi);
    BOOST_TEST((last < limit && last + ulp >= limit));
  }
}

BOOST_AUTO_TEST_CASE(a_rounding_context_is_honoured_or_named) {
  BOOST_TEST(box_of("(! :precision binary32 (<= 0 x 0.1))") == "0x0p+0 0x1.99999ap-4");
  BOOST_TEST(box_of("(! :precision binary32 (<= 0 x (! :precision real 0.1)))") ==
             "0x0p+0 0x1.9999999999999p-4");
  BOOST_TEST(box_of("(! :precision (float 15 128) (<= 0 x 1))") == "0x0p+0 0x1p+0");
  BOOST_TEST(core_with("(! :round toZero (< x 0.1))").unsupported ==
             "the rounding mode 'toZero' in :pre");
  BOOST_TEST(core_with("(let ([k 0.1]) (! :precision binary32 (< (* k x) 1)))").unsupported ==
             "a rounding context around a real operand in :pre");
}

BOOST_FIXTURE_TEST_CASE(bound_covers_a_limit_that_rounds_up, Files) {
  const auto core = bound("(FPCore (x) :precision binary32"
                          " :pre (! :precision binary32 (<= 0.0625 x 0.1))"
                          " (if (< x 0x1.99999ap-4) x (/ 1 x)))");
  const double error = std::abs(double{1 / 0.1F} - 1 / double{0.1F});
  BOOST_TEST(core.at("bound").get<double>() >= error);
  BOOST_TEST(core.at("worst").at("lo").get<double>() == error, boost::test_tools::tolerance(1e-7));
}

BOOST_FIXTURE_TEST_CASE(a_proof_covers_the_numbers_between_doubles, Files) {
  const std::string core = "(FPCore (x) :precision (float 11 124) :pre (< 1/2 x 1) (/ 3 (- 1 x)))";
  BOOST_TEST((run(core, "", "1e17").verdict == Verdict::held));
  const ClaimResult near = run(core, "[inputs]\nx = '0x1.fffffffffffffffffffffffffff9p-1'", "1e17");
  BOOST_TEST((near.verdict == Verdict::refuted));
  // The quotient, 3 * 2^113 / 7, has an ulp of 1/2 and ends in 5/7, which rounds to 1/2.
  BOOST_TEST(contains(shell(near.worst->replay).out, "error >= 0.2142"));
}

BOOST_FIXTURE_TEST_CASE(no_witness_lies_outside_the_precondition, Files) {
  // Sterbenz's lemma.
  const std::string core =
      "(FPCore (x y) :pre (and (<= 1 x 100) (<= 1 y 100) (<= y (* 2 x)) (<= x (* 2 y))) (- x y))";
  for (const std::string rest : {"", "[search]\nevaluations = 2000", "[inputs]\nx = [0.1, 200]"}) {
    const ClaimResult claim = run(core, rest, "0");
    BOOST_TEST((claim.verdict == Verdict::held));
    BOOST_TEST((100 < claim.excluded && claim.excluded < 450));
  }
  BOOST_TEST(bound(core).at("worst").at("hi").get<double>() == 0);
  BOOST_TEST(
      contains(shell("ulpgauge sample f.fpcore --samples 50 | ulpgauge check f.fpcore - --own").out,
               "50 of 50 rows within"));
  write("t.csv", "x,y,out\n3,2,1\n3,1,77\n0.5,0.5,77\n");
  const auto checked = nlohmann::json::parse(shell("ulpgauge check f.fpcore t.csv --json").out);
  BOOST_TEST(checked.at("verdict").get<std::string>() == "held");
  BOOST_TEST(checked.at("excluded").get<int>() == 2);
}

BOOST_FIXTURE_TEST_CASE(inputs_are_confined_to_the_box, Files) {
  const std::string core = "(FPCore (x y) :pre (and (<= 1 x 2) (<= 1 y 2)) (/ y x))";
  const ClaimResult wider = run(core, "[inputs]\nx = [-2, 2]", "1");
  BOOST_TEST((wider.verdict == Verdict::proved));
  BOOST_TEST((300 < wider.excluded && wider.excluded < 450));
  write("t.csv", "x\n1.5\n0.001\n");
  BOOST_TEST(run(core, "[inputs]\ntable = 't.csv'", "1").excluded == 250U);
  write("e.toml", "kernel = 'f.fpcore'\n[inputs]\ny = [3, 4]\n[[claim]]");
  BOOST_TEST(contains(shell("ulpgauge run e.toml").err,
                      "e.toml:2: no value that [inputs] gives 'y' meets the core's :pre"));
}

BOOST_FIXTURE_TEST_CASE(a_stated_range_is_drawn_from_as_it_stands, Files) {
  // A fifth of [1, 101] is left, and the proof need cover no more: half an ulp of [32, 64) is 16
  // eps.
  const ClaimResult claim =
      run("(FPCore (x) :pre (and (<= 1 x 101) (< (* x x) 441)) (* x 3))", "", "16.1");
  BOOST_TEST((360 < claim.excluded && claim.excluded < 440));
  BOOST_TEST((claim.verdict == Verdict::proved));
}

BOOST_FIXTURE_TEST_CASE(an_open_range_covers_the_binades_the_signs_and_zero, Files) {
  write("f.fpcore", "(FPCore (x y z) :precision binary32 :pre (and (< y -2) (<= -1 z)) x)");
  std::string text = "kernel = 'f.fpcore'\nsamples = 6400\n";
  // A quarter of binary32's 277 binades are below 2^-80, and a tenth are above 2^100.
  const std::vector<std::pair<std::string, double>> shares{
      {"x == 0", 100},           {"x < 0", 3150},  {"abs(x) < 0x1p-80", 1670},
      {"abs(x) > 0x1p100", 637}, {"y < -2", 6400}, {"y > -4", 50},
      {"z < 0", 1695},           {"z >= -1", 6400}};
  for (const auto& [condition, share] : shares) {
    text += "[[finding]]\nname = '" + condition + "'\ncount = '" + condition + "'\n";
  }
  write("e.toml", text + "[[claim]]\n");
  const Finished done = shell("ulpgauge run e.toml --out results");
  BOOST_TEST_REQUIRE(contains(done.err, "x, y, z have no finite range"));
  const Results results = read_results(*this, "results/e.json");
  for (std::size_t k = 0; k < shares.size(); ++k) {
    const auto count = static_cast<double>(results.findings.at(k).count);
    const double deviation = std::sqrt(shares[k].second * (1 - shares[k].second / 6400));
    BOOST_TEST(std::abs(count - shares[k].second) <= 4 * deviation,
               shares[k].first << ": " << count);
  }
  BOOST_TEST((run("(FPCore (x) (* x x))", "", "1").verdict == Verdict::refuted));
}

BOOST_FIXTURE_TEST_CASE(a_search_finds_its_way_into_a_thin_precondition, Files) {
  const ClaimResult claim =
      run("(FPCore (x y) :pre (and (<= 1 x 9) (<= 1 y 9) (== (+ x y) 7)) (* x y))",
          "[search]\nevaluations = 500", "0");
  BOOST_TEST((claim.excluded == 500 && claim.verdict == Verdict::refuted));
}

BOOST_FIXTURE_TEST_CASE(every_verb_names_a_loops_limit, Files) {
  const std::string core = "(FPCore (n) :pre (<= 0 n 1e6) (while (< i n) ([i 0 (+ i 1)]) i))";
  write("f.fpcore", core);
  write("e.toml", "kernel = 'f.fpcore'\nsamples = 64\n[[claim]]\nulps = 1");
  write("t.csv", "n,out\n2.5,3\n999999,999999\n");
  for (const std::string verb : {"run e.toml --out results", "eval f.fpcore t.csv",
                                 "check f.fpcore t.csv", "bound f.fpcore --at n=999999"}) {
    const Finished done = shell("ulpgauge " + verb);
    BOOST_TEST(done.code == 3, verb);
    BOOST_TEST(contains(done.out + done.err, "a loop needs more steps than its limit"));
  }
  BOOST_TEST(contains(shell("ulpgauge eval f.fpcore t.csv").out, "2.5,3\n999999,nan\n"));
}

BOOST_FIXTURE_TEST_CASE(a_table_cannot_tell_arguments_apart_by_case, Files) {
  const std::string core = "(FPCore (m M) (- m M))";
  BOOST_TEST(run(core, "[inputs]\nm = 1\nM = 3", "1").worst->inputs.at(1).second == "0x1.8p+1");
  write("t.csv", "m\n3\n");
  write("e.toml", "kernel = 'f.fpcore'\n[inputs]\ntable = 't.csv'\n[[claim]]");
  BOOST_TEST(contains(shell("ulpgauge run e.toml").err, "cannot tell 'm' from 'M'"));
}

BOOST_FIXTURE_TEST_CASE(a_guard_in_a_condition_protects_what_follows_it, Files) {
  // The error is at x < 0, where the root has no value and is not reached.
  for (const std::string guard :
       {"(or (< x 0) (< (sqrt x) 2))", "(not (and (>= x 0) (> (sqrt x) 2)))"}) {
    for (const std::string& rest :
         {"(and (<= -1 x 1) " + guard + ") (if (< x 0) (- (+ x 1e10) 1e10) x))",
          "(<= -1 x 1) (if " + guard + " (if (< x 0) (- (+ x 1e10) 1e10) x) x))"}) {
      const ClaimResult claim = run("(FPCore (x) :pre " + rest, "", "1");
      BOOST_TEST((claim.verdict == Verdict::refuted && claim.excluded == 0), rest);
    }
  }
}

BOOST_AUTO_TEST_CASE(a_precondition_flushes_only_inside_an_annotation) {
  const Format format = Format::binary64().flushing();
  const auto is_met = [&](const std::string& pre) {
    const auto cores = fpcore::parse_cores("(FPCore (x y) :pre " + pre + " x)", "f", format);
    return meets_precondition(cores[0].kernel, format, std::vector<Real>{0x1p-1030, 0x1p-1029});
  };
  for (const std::string pre : {"(< x y)", "(!= x y)", "(< 0 (fmin x y))", "(not (>= x y))",
                                "(and (< x y INFINITY) (! :precision binary64 (== x y)))"}) {
    BOOST_TEST(is_met(pre), pre);
  }
  BOOST_TEST(!is_met("(== x y)"));
}

BOOST_FIXTURE_TEST_CASE(a_tables_proved_tolerance_says_that_it_rests_on_the_precondition, Files) {
  // The table's range is [-2, 2], and near zero the error has no bound.
  write("f.fpcore", "(FPCore (x) :pre (< 1 (fabs x)) (- (+ 1 (/ 1 x)) 1))");
  write("t.csv", "x\n-2\n2\n1.5\n");
  const std::string out = shell("ulpgauge check f.fpcore t.csv --own --base 1").out;
  BOOST_TEST(contains(out, "this table's ranges that meet the core's :pre"));
  BOOST_TEST(contains(out, "the table checked, and within the core's :pre"));
}

BOOST_FIXTURE_TEST_CASE(an_integer_or_an_index_out_of_range_is_named, Files) {
  write("f.fpcore", "(FPCore ((! :precision integer n)) (ref (array 0.1 0.2) n))");
  BOOST_TEST(contains(shell("ulpgauge bound f.fpcore --at n=0.5").err, "no whole number lies"));
  BOOST_TEST(contains(shell("ulpgauge check f.fpcore --at n=2").out, "an index or an integer"));
}

BOOST_FIXTURE_TEST_CASE(an_exponential_that_leaves_every_range_is_the_reason, Files) {
  write("f.fpcore", "(FPCore f (x) (/ (exp x) (+ 1 (exp x)))) (FPCore g (x) (log (exp (- x))))");
  for (const std::string x : {"800", "1e7"}) {
    BOOST_TEST(contains(shell("ulpgauge check f.fpcore#f --at x=" + x).out, "Row 1: overflow"));
    BOOST_TEST(contains(shell("ulpgauge check f.fpcore#g --at x=" + x).out, "Row 1: underflow"));
  }
  // The exact value is just below 1, though no enclosure shows it.
  const std::string out = shell("ulpgauge check f.fpcore#f --at x=1e30").out;
  BOOST_TEST((contains(out, "Row 1: overflow") && contains(out, "base unknown")), out);
}

BOOST_AUTO_TEST_SUITE_END()
