#include <cmath>
#include <random>

#include <nlohmann/json.hpp>

#include "support/harness.hpp"
#include "ulpgauge/number/numeral.hpp"
#include "ulpgauge/subjects/fpcore/core.hpp"
#include "ulpgauge/subjects/registry.hpp"
#include "ulpgauge/tape/rounded_machine.hpp"

using namespace ulpgauge;
using testing::contains;

namespace {

fpcore::Core core_of(const std::string& text) { return fpcore::parse_cores(text, "f")[0]; }

std::string refusal_of(const std::string& text) {
  return testing::refusal([&] { core_of(text); });
}

std::vector<Real> run(const Tape& tape, const Format& format, const std::vector<Real>& inputs) {
  RoundedMachine machine(tape, format);
  machine.run(inputs);
  return machine.outputs();
}

/// At x = 2 and y = 3.
double value_of(const std::string& rest) {
  const Kernel kernel = core_of("(FPCore (x y) " + rest + ")").kernel;
  return run(kernel.subject.tape(), kernel.default_format, {2, 3})[0].to_double();
}

void check_round_trip(const Kernel& kernel, const Format& format, std::mt19937_64& random) {
  BOOST_TEST_INFO_SCOPE(kernel.name << " in " << format.name());
  const std::vector<DoubleInterval> box(kernel.subject.tape().input_count, {-0.1, 3});
  const auto cores = fpcore::parse_cores(fpcore::export_cores(kernel, format, box), "export");
  BOOST_REQUIRE(cores.size() == kernel.subject.tape().outputs.size());
  // The largest and the smallest scale take the branches for overflow and for zero.
  for (const int scale : {0, 0, format.emax - 2, format.emin}) {
    std::vector<Real> inputs;
    for (std::size_t i = 0; i < box.size(); ++i) {
      const double x = static_cast<double>(random() >> 11U) * 0x1p-52 - 1;
      inputs.push_back(round_to(std::ldexp(x, scale), format));
    }
    const std::vector<Real> expected = run(kernel.subject.tape(), format, inputs);
    for (std::size_t k = 0; k < cores.size(); ++k) {
      BOOST_REQUIRE(cores[k].unsupported.empty());
      BOOST_TEST((cores[k].box == box && cores[k].kernel.default_format == format));
      BOOST_TEST(to_hex(run(cores[k].kernel.subject.tape(), format, inputs)[0]) ==
                 to_hex(expected[k]));
    }
  }
}

constexpr std::string_view three_cores = R"(
(FPCore (x y) :name "sum" :pre (and (<= 1 x 2) (<= 1 y 2)) (+ x y))
(FPCore (x) :name "growth" :pre (<= 0 x 1) (exp x))
(FPCore (x) :name "pole" :pre (<= -1 x 1) (/ 1 x))
)";

} // namespace

BOOST_AUTO_TEST_SUITE(fpcore_files)

BOOST_AUTO_TEST_CASE(expressions_mean_what_the_standard_says) {
  BOOST_TEST(value_of("(let ([x y] [y x]) (- x y))") == 1);
  BOOST_TEST(value_of("(let* ([x y] [y x]) (- x y))") == 0);
  BOOST_TEST(value_of("(+ (let ([x 10]) x) x)") == 12);
  BOOST_TEST(value_of("(fma (- x) (fabs -1/4) (sqrt 0x1.2p3))") == 2.5);
  BOOST_TEST(value_of("(if (and (> y x 1) (not (>= x y)) (or FALSE (!= x y))) .5 1e1)") == 0.5);
  BOOST_TEST(value_of("(if (< 1 y x) 1 (fmax x (fmin y 7)))") == 3);
  BOOST_TEST(value_of(":precision binary32 (/ x y)") == static_cast<double>(2.0F / 3.0F));
  BOOST_TEST(value_of(":precision binary32 (! :precision binary64 (/ x y))") == 2.0 / 3.0);
}

BOOST_AUTO_TEST_CASE(the_box_is_the_doubles_that_the_precondition_allows) {
  const fpcore::Core core =
      core_of("(FPCore (a b c d) :pre (let ([k (/ 1 4)]) (and (< 1 a 2) (>= 0.1 b (- k)) (== c 3)"
              " (<= a 5) (>= d 0))) a)");
  BOOST_TEST((core.box == std::vector<DoubleInterval>{{1 + 0x1p-52, 2 - 0x1p-52},
                                                      {-0.25, std::nextafter(0.1, 0)},
                                                      {3, 3},
                                                      {0, infinity}}));
  BOOST_TEST(!core.condition);
  const fpcore::Core either = core_of("(FPCore (a) :pre (or (<= 0 a 1) (<= 2 a 3)) a)");
  BOOST_TEST((either.box[0] == DoubleInterval::whole() && either.condition));
}

BOOST_AUTO_TEST_CASE(malformed_text_is_refused_with_its_place) {
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {"; nothing", "f: the file has no core"},
           {"\n(FPCore (x)\n  (+ x 1)", "f:2:1: this '(' is never closed"},
           {"(FPCore (x) x))", "f:1:15: ')' closes nothing"},
           {"(FPCore (x] x)", "f:1:11: ']' does not match"},
           {"(FPCore (x) :name \"a x)", "f:1:19: this string is never closed"},
           {"(FPCore (x) (+ x z))", "f:1:18: 'z' is not defined"},
           {"(FPCore (x) (sqrt x x))", "f:1:13: 'sqrt' takes 1 operand, but has 2"},
           {"(FPCore (x) 1.2.3)", "f:1:13: '1.2.3' is not a number"},
           {"(FPCore (x) 1/0)", "not a number"},
           {"(FPCore (x) 1,5)", "f:1:14: ',' has no place"},
           {"(FPCore (x x) x)", "repeated"},
           {"(FPCore (x) :pre x x)", "a condition is expected"},
           {"(FPCore (x) (let (x 1) x))", "a binding is written"},
           {"(FPCore (x) :name)", "has no value"},
           {"(FPCore (x))", "the expression is missing"},
           {"(FPCore (x) ())", "an expression is expected"},
           {"(FPCore)", "no list of arguments"},
           {std::string(100'000, '('), "f:1:201: lists are nested more than 200 deep"}}) {
    BOOST_TEST(contains(refusal_of(text), message));
  }
  BOOST_TEST(core_of("\xef\xbb\xbf;; é\r\n(FPCore f (x)\r\n x)\r\n").name == "f");
}

BOOST_AUTO_TEST_CASE(what_cannot_be_run_is_named) {
  BOOST_TEST(contains(core_of("(FPCore (x) (+ 1 (pow x 2)))").unsupported, "pow"));
  BOOST_TEST(contains(core_of("(FPCore (x) :precision binary16 x)").unsupported, "binary16"));
  BOOST_TEST(contains(core_of("(FPCore (x) :round toZero x)").unsupported, "toZero"));
  BOOST_TEST(contains(core_of("(FPCore (x) (! :precision binary32 x))").unsupported, "mix"));
}

BOOST_AUTO_TEST_CASE(every_exported_kernel_reads_back_bit_for_bit) {
  std::mt19937_64 random(1);
  for (const Kernel& kernel : all_kernels()) {
    if (kernel.is_on_tapes()) {
      check_round_trip(kernel, kernel.default_format, random);
    }
  }
  check_round_trip(find_kernel("mat4_bases"), Format::mpfr(80), random);
}

BOOST_AUTO_TEST_CASE(bound_brackets_each_core_and_skips_the_unsupported) {
  const testing::Scratch scratch;
  scratch.write("f.fpcore", three_cores);
  const testing::Finished all = scratch.shell("ulpgauge bound f.fpcore --json");
  BOOST_TEST(all.code == 3);
  BOOST_TEST(contains(all.err, "f.fpcore:3: skipped 'growth': it uses 'exp'"));
  const auto cores = nlohmann::json::parse(all.out);
  BOOST_REQUIRE(cores.size() == 3U);
  // Half an ulp of [2, 4], which any tie attains.
  const auto& worst = cores[0].at("worst");
  for (const auto& figure : {cores[0].at("bound"), worst.at("lo")}) {
    BOOST_TEST(figure.get<double>() == 0x1p-52, boost::test_tools::tolerance(1e-15));
  }
  BOOST_TEST(worst.at("inputs").at("y").get<std::string>().starts_with("0x1"));
  BOOST_TEST(cores[1].at("bound").is_null());
  BOOST_TEST(cores[2].at("bound").is_null());
  BOOST_TEST(contains(cores[2].at("reason").get<std::string>(), "division by zero"));

  BOOST_TEST(scratch.shell("ulpgauge bound f.fpcore --name sum").code == 0);
  BOOST_TEST(contains(scratch.shell("ulpgauge bound f.fpcore --name sun").err, "'sum'"));
  scratch.write("bad.fpcore", "(FPCore (x)");
  BOOST_TEST(scratch.shell("ulpgauge bound bad.fpcore").code == 2);
}

BOOST_AUTO_TEST_CASE(a_witness_meets_the_whole_precondition) {
  const testing::Scratch scratch;
  scratch.write("f.fpcore", "(FPCore (x) :pre (and (<= 1 x 100) (< (* x x) 400)) (/ x 3))");
  const auto cores = nlohmann::json::parse(scratch.shell("ulpgauge bound f.fpcore --json").out);
  BOOST_TEST(std::stod(cores.at(0).at("worst").at("inputs").at("x").get<std::string>()) < 20);
}

BOOST_AUTO_TEST_CASE(export_feeds_bound) {
  const testing::Scratch scratch;
  const testing::Finished done =
      scratch.shell("ulpgauge export mrp_to_dcm --input s=0,0.5 --input s3=0.25 >m.fpcore &&"
                    " ulpgauge bound m.fpcore --name mrp_to_dcm.out_01");
  BOOST_TEST(done.code == 0);
  BOOST_TEST(contains(done.out, "s3 = 0x1p-2"));
  BOOST_TEST(contains(scratch.shell("ulpgauge export mrp_to_dcm --as gappa").out, "float<"));
  BOOST_TEST(scratch.shell("ulpgauge export propagate").code == 2);
  BOOST_TEST(contains(scratch.shell("ulpgauge export mrp_to_dcm --input s").err, "NAME=LO,HI"));
}

BOOST_AUTO_TEST_CASE(an_experiment_takes_its_kernel_and_its_box_from_a_core) {
  const testing::Scratch scratch;
  scratch.write("f.fpcore", three_cores);
  const auto run_with = [&](const std::string& head) {
    scratch.write("e.toml",
                  "title = 'Sum'\nsamples = 1000\n" + head +
                      "\n[[claim]]\nname = 'c'\nbase = '1'\nulps = 1\nexpect = 'proved'\n");
    return scratch.shell("ulpgauge run e.toml --out results");
  };
  BOOST_TEST(run_with("kernel = 'f.fpcore#sum'").code == 0);
  const auto results = nlohmann::json::parse(scratch.read("results/e.json"));
  const std::string replay = results.at("claims").at(0).at("worst").at("replay");
  BOOST_TEST(contains(scratch.shell(replay).out, "error >= 2.22e-16"));
  // x still comes from :pre, and sums of 4 and more are off by up to 2 eps.
  BOOST_TEST(run_with("kernel = 'f.fpcore'\ncore = 'sum'\n[inputs]\ny = [3, 4]").code == 1);
  BOOST_TEST(contains(run_with("kernel = 'f.fpcore'").err, "3 cores"));
  BOOST_TEST(contains(run_with("kernel = 'f.fpcore#growth'").err, "'exp'"));
}

BOOST_AUTO_TEST_SUITE_END()
