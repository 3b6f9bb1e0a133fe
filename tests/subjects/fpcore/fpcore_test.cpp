#include <algorithm>
#include <cmath>
#include <random>

#include <nlohmann/json.hpp>

#include "subjects/fpcore/cores.hpp"
#include "ulpgauge/measure/precondition.hpp"
#include "ulpgauge/number/numeral.hpp"
#include "ulpgauge/subjects/registry.hpp"
#include "ulpgauge/support/map_vector.hpp"
#include "ulpgauge/support/text.hpp"
#include "ulpgauge/tape/rounded_machine.hpp"

using namespace ulpgauge;
using namespace ulpgauge::testing;

namespace {

std::vector<Real> run(const Tape& tape, const Format& format, const std::vector<Real>& inputs) {
  RoundedMachine machine(tape, format);
  machine.run(inputs);
  return machine.outputs();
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
      inputs.push_back(round_to(Real(std::ldexp(x, scale)), format));
    }
    const std::vector<Real> expected = run(kernel.subject.tape(), format, inputs);
    for (std::size_t k = 0; k < cores.size(); ++k) {
      BOOST_REQUIRE(cores[k].unsupported.empty());
      BOOST_TEST((cores[k].kernel.default_format == format));
      BOOST_TEST(std::ranges::equal(allowed_box(cores[k].kernel, Format::binary64()).ranges, box,
                                    {}, &AllowedRange::hull));
      BOOST_TEST(to_hex(run(cores[k].kernel.subject.tape(), format, inputs)[0]) ==
                 to_hex(expected[k]));
    }
  }
}

constexpr std::string_view three_cores = R"(
(FPCore (x y) :name "sum" :pre (and (<= 1 x 2) (<= 1 y 2)) (+ x y))
(FPCore (x) :name "growth" :pre (<= 0 x 1) (j0 x))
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

BOOST_AUTO_TEST_CASE(an_annotation_keeps_its_precision_in_any_format) {
  const auto in_binary64 = [](const std::string& body, double x) {
    const Kernel kernel = core_of("(FPCore (x) :precision binary32 " + body + ")").kernel;
    return run(kernel.subject.tape(), Format::binary64(), {x})[0].to_double();
  };
  const double x = 0x1.234567p0;
  BOOST_TEST(in_binary64("(* x x)", x) == x * x);
  BOOST_TEST(in_binary64("(! :precision binary32 (* x x))", x) ==
             double{static_cast<float>(x * x)});
  BOOST_TEST(in_binary64("(! :precision binary32 (- x))", x) == double{static_cast<float>(-x)});
  BOOST_TEST(in_binary64("(! :precision binary32 (if (< x 2) x 0.1))", x) == x);
  BOOST_TEST(in_binary64("(if (< x 1) x (! :precision binary32 0.1))", x) == double{0.1F});
  BOOST_TEST(in_binary64("(- (if (< x 1) x (! :precision (float 15 128) (+ x 0x1p-100))) x)", x) ==
             0x1p-100);
}

BOOST_AUTO_TEST_CASE(fmax_and_fmin_follow_c_and_so_do_their_exports) {
  const std::vector<DoubleInterval> box(2, DoubleInterval::whole());
  const std::array values{-infinity, -1.0, 2.0, infinity, std::nan("")};
  for (const std::string name : {"fmax", "fmin"}) {
    const Kernel read = core_of("(FPCore (x y) (" + name + " x y))").kernel;
    const Kernel again = core_of(fpcore::export_cores(read, Format::binary64(), box)).kernel;
    for (const double x : values) {
      for (const double y : values) {
        const std::string expected = to_hex(name == "fmax" ? std::fmax(x, y) : std::fmin(x, y));
        BOOST_TEST(to_hex(run(read.subject.tape(), Format::binary64(), {x, y})[0]) == expected);
        BOOST_TEST(to_hex(run(again.subject.tape(), Format::binary64(), {x, y})[0]) == expected);
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(the_spec_is_the_meaning_and_fmax_has_a_bound) {
  const testing::Scratch scratch;
  scratch.write("f.fpcore", R"(
(FPCore (x) :spec (sin x) :pre (<= 0 x 1) (- x (/ (* x (* x x)) 6)))
(FPCore (x) :spec (* 2 (+ x 1/2)) :pre (<= 1 x 1.25) (+ (+ x x) 1))
(FPCore (x) :pre (<= 1 x 2) (fmax (+ x 1) 2.5))
(FPCore (x) :spec (! :precision binary32 (* x x)) x))");
  const auto cores = nlohmann::json::parse(scratch.shell("ulpgauge bound f.fpcore --json").out);
  BOOST_TEST(cores.at(0).at("bound").is_null());
  BOOST_TEST(cores.at(0).at("worst").at("lo").get<double>() == std::sin(1) - 5.0 / 6,
             boost::test_tools::tolerance(1e-12));
  // Half an ulp of [2, 4].
  for (const std::size_t k : {1U, 2U}) {
    BOOST_TEST(cores.at(k).at("bound").get<double>() == 0x1p-52,
               boost::test_tools::tolerance(1e-15));
  }
  BOOST_TEST(contains(cores.at(3).at("reason").get<std::string>(), "a rounding context in :spec"));
}

BOOST_AUTO_TEST_CASE(cores_of_one_name_are_told_apart) {
  const auto cores = fpcore::parse_cores("(FPCore f (x) x) (FPCore g (x) x) (FPCore f (x) 1)", "f");
  BOOST_TEST(testing::refusal([&] { fpcore::find_core(cores, "f"); }) ==
             "2 cores are named 'f'; choose one, as in 'f (core 1)'");
  BOOST_TEST(&fpcore::find_core(cores, "f (core 3)") == &cores[2]);
  BOOST_TEST(&fpcore::find_core(cores, "g") == &cores[1]);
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

BOOST_AUTO_TEST_CASE(a_malformed_core_costs_only_itself) {
  const std::string before = "(FPCore a (x) (- x))\n";
  const std::string after = "\n; (FPCore z () 0)\n(FPCore c (x) :name \"c\" (- x)) (FPCore d () 1)";
  for (const auto& [text, place, cause] : std::vector<std::array<std::string, 3>>{
           {"(FPCore b (x) (+ x y))", "f:2:20", "'y' is not defined"},
           {"(FPCore b (x) (+ x 1)", "f:2:1", "this '(' is never closed"},
           {"(FPCore b (x) (let ([y (+ x 1", "f:2:24", "this '(' is never closed"},
           {"(FPCore b (x) (- x)) (+ x 1) 2))", "f:2:31", "')' closes nothing"},
           {"(FPCore b (x] x)", "f:2:13", "']' does not match"},
           {"(FPCore b (x) {x})", "f:2:15", "'{' has no place"},
           {"(FPCore b (x) :cite \"x)", "f:4:23", "this string is never closed"},
           {"(FPCore b (x) " + std::string(1000, '('), "f:2:214", "nested more than 200"}}) {
    BOOST_TEST_INFO_SCOPE(text);
    const auto cores = fpcore::parse_cores(before + text + after, "f");
    BOOST_TEST_REQUIRE(join(map_vector(cores, &fpcore::Core::name), " ") == "a b c d");
    BOOST_TEST(std::ranges::count(cores, "", &fpcore::Core::unsupported) == 3);
    BOOST_TEST(cores[1].place == place);
    BOOST_TEST(fpcore::why_skipped(cores[1]).starts_with("is malformed: "));
    BOOST_TEST(contains(fpcore::why_skipped(cores[1]), cause));
    BOOST_TEST(contains(refusal([&] { fpcore::find_core(cores, "b"); }), place + ": "));
    BOOST_TEST(cores[2].place == "f:4");
  }
  BOOST_TEST(core_of("(FPCore (x) :alt (FPCore (x) x) x)").unsupported == "");
  std::string huge;
  for (int k = 0; k < 500; ++k) {
    huge += " 1e-20000";
  }
  const auto long_numbers =
      fpcore::parse_cores("(FPCore () (+" + huge + ")) (FPCore () 1e-300)", "f");
  BOOST_TEST(contains(long_numbers[0].unsupported, "have over 8388608 digits"));
  BOOST_TEST(long_numbers[1].unsupported == "");
  BOOST_TEST(fpcore::parse_cores("(define a 1) b c (FPCore () 1)", "f").size() == 2U);
}

BOOST_AUTO_TEST_CASE(the_verbs_go_on_past_a_malformed_core) {
  const Scratch scratch;
  scratch.write("f.fpcore", "(FPCore bad (x) (+ x 1)\n(FPCore good (x) :pre (<= 1 x 2) (+ x 1))");
  const Finished all = scratch.shell("ulpgauge bound f.fpcore");
  BOOST_TEST(contains(all.out, "proved"));
  BOOST_TEST(contains(all.err, "f.fpcore:1:1: skipped 'bad': it is malformed: this '(' is never"));
  BOOST_TEST(contains(scratch.shell("ulpgauge list f.fpcore").out, "bad: it is malformed: this"));
  BOOST_TEST(scratch.shell("ulpgauge bound f.fpcore --name bad").code == 2);
  BOOST_TEST(scratch.shell("ulpgauge sample f.fpcore#bad").code == 2);
  BOOST_TEST(scratch.shell("ulpgauge sample f.fpcore#good").code == 0);
}

BOOST_AUTO_TEST_CASE(what_cannot_be_run_is_named) {
  BOOST_TEST(obstacle_in("(+ 1 (j0 x))") == "'j0'");
  BOOST_TEST(obstacle_in(":precision posit16 x") == "the precision 'posit16'");
  BOOST_TEST(obstacle_in(":precision (float 21 64) x") == "this :precision");
  BOOST_TEST(obstacle_in(":round toZero x") == "the rounding mode 'toZero'");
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
  BOOST_TEST(contains(all.err, "f.fpcore:3: skipped 'growth': it uses 'j0'"));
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
  BOOST_TEST(run_with("kernel = 'f.fpcore'\ncore = 'sum'\n[inputs]\ny = 1.5").code == 0);
  BOOST_TEST(contains(run_with("kernel = 'f.fpcore'").err, "3 cores"));
  BOOST_TEST(contains(run_with("kernel = 'f.fpcore#growth'").err, "'j0'"));
}

BOOST_AUTO_TEST_SUITE_END()
