#include "ulpgauge/study/explain/explain.hpp"

#include <bit>
#include <cmath>
#include <fstream>
#include <random>

#include <nlohmann/json.hpp>

#include "subjects/source/fixture.hpp"
#include "ulpgauge/study/explain/attribution.hpp"
#include "ulpgauge/study/explain/output_error.hpp"
#include "ulpgauge/subjects/fpcore/core.hpp"
#include "ulpgauge/subjects/registry.hpp"
#include "ulpgauge/support/map_vector.hpp"
#include "ulpgauge/support/text.hpp"
#include "ulpgauge/tape/slopes.hpp"

using namespace ulpgauge;
using namespace ulpgauge::testing;
using Json = nlohmann::json;

BOOST_AUTO_TEST_SUITE(explanations)

namespace {

Trial trial_of(const std::string& core) {
  const Kernel kernel = fpcore::parse_cores("(FPCore " + core + ")", "f", {}, "f").at(0).kernel;
  return {.problem = {kernel, kernel.default_format, {}, {compile_criterion(kernel, {})}}};
}

Explanation explained(const std::string& core, const std::vector<Real>& inputs) {
  return explain_sample(trial_of(core), 0, inputs, thorough_explanation).value();
}

Json json_of(const Sources& folder, const std::string& arguments) {
  const Finished done = folder.shell("ulpgauge explain " + arguments + " --json");
  BOOST_TEST_REQUIRE(done.code == 0, done.err);
  return Json::parse(done.out);
}

/// Of the checkout, and not of the copy in the program.
std::string line_in(const std::string& file, std::uint64_t number) {
  std::ifstream text(source_path("src/" + file));
  std::string line;
  while (number-- > 0 && std::getline(text, line)) {
  }
  return line;
}

} // namespace

BOOST_AUTO_TEST_CASE(shares_are_those_of_the_exact_residuals_at_any_scale) {
  // At the ends the slopes, 1 / z, overflow and underflow a double when they meet a residual.
  for (const double scale : {1.0, 0x1p-480, 0x1p480}) {
    const double x = 0.1 * scale;
    const double y = 0.7 * scale;
    const Explanation found =
        explained("(x y z)\n(/ (- (* x x)\n(* y y)) z)", {x, y, scale * scale});
    const double difference = 0.1 * 0.1 - 0.7 * 0.7;
    const std::map<std::pair<std::uint64_t, std::string>, double> residuals{
        {{2, "mul"}, std::abs(std::fma(0.1, 0.1, -(0.1 * 0.1)))},
        {{3, "mul"}, std::abs(std::fma(0.7, 0.7, -(0.7 * 0.7)))},
        {{2, "sub"}, std::abs(difference + 0.7 * 0.7 - 0.1 * 0.1)}};
    double sum = 0;
    for (const auto& [place, residual] : residuals) {
      sum += residual;
    }
    BOOST_TEST_REQUIRE(found.roundings.size() == 3U);
    for (const Explanation::Entry& entry : found.roundings) {
      BOOST_TEST(std::abs(entry.share - residuals.at({entry.line, entry.operation}) / sum) < 1e-3);
    }
    // (2 x^2 + 2 y^2) / |x^2 - y^2|, and 1 for z.
    BOOST_TEST(std::abs(found.condition.value() - (1 / 0.48 + 1)) < 0.01);
  }
}

BOOST_AUTO_TEST_CASE(secants_agree_with_slopes_where_errors_are_small) {
  std::mt19937 random(1);
  const Format format = Format::binary64();
  for (const char* name : {"quat_rotate", "force_at_site", "quat_slerp_naive", "quat_log"}) {
    const Kernel& kernel = find_kernel(name);
    const Tape tape = explain::tape_of_output(kernel, kernel.subject.tape(), 1);
    std::vector<double> point(tape.input_count);
    std::ranges::generate(point, [&] { return static_cast<double>(random()) / 2147483647 - 1; });
    const std::vector<Real> inputs(point.begin(), point.end());
    const Real exact = explain::RealValues(tape, format, inputs, 100).values.back();
    const auto parts = explain::Attributor(tape, format, inputs, exact).attribute(tape, true);

    Slopes slopes(tape, format);
    slopes.run(point);
    slopes.differentiate(tape.outputs[0]);
    std::vector<double> sizes;
    double sum = 0;
    for (Node n = 0; n < tape.code.size(); ++n) {
      sum += sizes.emplace_back(
          slopes.slope(n) == 0 ? 0 : std::abs(slopes.slope(n) * slopes.residual(n)));
    }
    double shares = 0;
    for (const explain::Attribution::Part& part : parts.roundings) {
      BOOST_TEST(std::abs(part.share - sizes[part.node] / sum) < 1e-9, name);
      shares += part.share;
    }
    BOOST_TEST(std::abs(shares - 1) < 1e-9, name);
  }
}

BOOST_AUTO_TEST_CASE(the_operations_to_widen_are_the_fewest_that_native_arithmetic_needs) {
  const Trial trial =
      trial_of("(a b c d) :precision binary32 (- (* (+ (* a b) (* c d)) a) (/ b c))");
  std::mt19937 random(1);
  std::map<int, int> counts;
  for (int sample = 0; sample < 200; ++sample) {
    std::array<long double, 4> x{};
    std::ranges::generate(x, [&] { return 0.5F + static_cast<float>(random() % 99991) / 199999; });
    const auto [a, b, c, d] = x;
    // Each bit of `wide` makes one operation a double's.
    const auto error = [&](unsigned wide) {
      const auto round = [&](unsigned bit, long double value) -> long double {
        return (wide >> bit & 1U) != 0 ? static_cast<double>(value) : static_cast<float>(value);
      };
      const long double sum = round(2, round(0, x[0] * x[1]) + round(1, x[2] * x[3]));
      const auto result = static_cast<float>(round(3, sum * x[0]) - round(4, x[1] / x[2]));
      return std::abs(result - ((x[0] * x[1] + x[2] * x[3]) * x[0] - x[1] / x[2]));
    };
    int fewest = 0;
    for (unsigned wide = 31; wide > 0 && error(31) <= error(0) / 2; --wide) {
      if (error(wide) <= error(0) / 2 && (fewest == 0 || std::popcount(wide) < fewest)) {
        fewest = std::popcount(wide);
      }
    }
    const auto inputs = map_vector(x, [](long double v) { return Real(static_cast<double>(v)); });
    const auto widening = explain_sample(trial, 0, inputs, thorough_explanation)->widening.value();
    BOOST_TEST(std::cmp_equal(widening.count, fewest), a << ' ' << b << ' ' << c << ' ' << d);
    BOOST_TEST((fewest == 0 || (widening.is_fewest && widening.error_left <= 0.5)));
    ++counts[fewest];
  }
  BOOST_TEST((counts[0] > 0 && counts[1] > 0 && counts[2] > 0));
}

BOOST_AUTO_TEST_CASE(each_cause_is_told_from_the_others) {
  struct Case {
    const char* core;
    std::vector<Real> inputs;
    std::string cause;
    std::string culprit;
  };
  const std::vector<Case> cases{
      {"(x y) (- x y)", {1, 0.75}, "none"},
      {"(x y) (* x y)", {0.1, 0.3}, "rounding"},
      {"(x y) (- (* 3 x) y)", {0.1, 0.3}, "problem"},
      {"(x) (exp (* 3 x))", {100.1}, "problem"},
      {"(x) (- (sqrt (+ x 1)) (sqrt x))", {1e12}, "formula"},
      {"(x) (- 1 (cos x))", {1e-100}, "formula"},
      {"(x) :spec (sin x) (- x (/ (* x (* x x)) 6))", {0.1}, "method"},
      {"(x y) (if (< (* x y) 1) 10 x)", {3, 1.0 / 3}, "flip", "x*y < 1"},
      {"(x y) (floor (* x y))", {3, 1.0 / 3}, "flip", "floor(x*y)"},
      {"(x y) (if (< (* x y) 1) 10 (sqrt (- x)))", {3, 1.0 / 3}, "flip", "x*y < 1"},
      // The arms meet, so this flip is not to blame.
      {"(x y) (+ 0.1 (if (< (* x y) 1) (* x y) 1))", {3, 1.0 / 3}, "rounding"},
      {"(x) (sqrt (* x x))", {1e200}, "overflow", "x*x"},
      {"(x) (/ x (* x x))", {1e200}, "overflow", "x*x"},
      {"(x) (sqrt (* x x))", {1e-160}, "underflow", "x*x"},
      {"(x) (/ x (* x x))", {1e-200}, "underflow", "x*x"},
      {"(x) (/ x (- (+ 1 x) 1))", {1e-20}, "domain", "x/(x + 1 - 1)"},
      {"(x) :spec (+ x 1) (/ (- (* x x) 1) (- x 1))", {1}, "singular", "(x*x - 1)/(x - 1)"}};
  for (const Case& one : cases) {
    const Explanation found = explained(one.core, one.inputs);
    BOOST_TEST(found.cause == one.cause, one.core << ": " << found.cause);
    BOOST_TEST((found.culprit ? found.culprit->expression : "") == one.culprit);
  }
}

BOOST_AUTO_TEST_CASE(an_infinite_slope_still_has_its_roundings) {
  // The square of the root is exactly 3, which intervals cannot tell, and acos is vertical there.
  const Explanation found = explained("(x) :spec 0 (acos (/ (* (sqrt x) (sqrt x)) x))", {3});
  BOOST_TEST((found.exact == "0" && found.computed != "0" && found.method_share == 0));
  BOOST_TEST(found.cancellations.at(0).operation == "acos");
}

BOOST_AUTO_TEST_CASE(the_naive_rotations_cancel_on_their_own_lines) {
  const Sources folder;
  for (const auto& [arguments, text] : std::vector<std::pair<std::string, std::string>>{
           {"quat_angle_naive --at a=0.5,b=0.5,bx=0.5000001", "acos(abs(dot("},
           {"quat_log_naive --at qw=1e-6,qx=0.3,qy=0.5,qz=0.8", "sin(angle)"},
           {"quat_log_naive --at q=1e-9,qw=1", "angle = acos("},
           {"quat_between_naive --at a=0.3,b=0.3,bx=0.3000001", "acos(dot(a, b))"},
           {"quat_slerp_naive --at a=0.5,b=0.5,bx=0.500000001,t=0.3", "angle = acos("},
           {"quat_to_euler_naive --at qw=0.7,qx=0,qy=0.700001,qz=0", "asin(-m[2][0])"},
           {"quat_to_mrp_naive --at q=1e-5,qw=-1", "T(1) + unit(q)[0]"},
           {"quat_to_mrp_naive --at q=0,qw=-1", "T(1) + unit(q)[0]"},
           {"matrix_to_quat_naive --input m=rotations --samples 200 --search 2000 --threads 1",
            "T(1) + m[0][0] + m[1][1] + m[2][2]"}}) {
    BOOST_TEST_INFO_SCOPE(arguments);
    const Json first = json_of(folder, arguments).at("cancellations").at(0);
    const std::string line = line_in(first.at("file"), first.at("line"));
    BOOST_TEST(contains(line, text));
    BOOST_TEST(contains(line, first.at("source").get<std::string>()));
    BOOST_TEST(first.at("bits").get<double>() > 15);
  }
}

BOOST_AUTO_TEST_CASE(a_quadratic_in_c_cancels_in_its_numerator, *needs_lifter()) {
  const Sources folder;
  const std::string file = shell_word(source_path("examples/quadratic.c").string());
  const Json found = json_of(folder, file + " --at a=1,b=1e5,c=1");
  const Json& first = found.at("cancellations").at(0);
  BOOST_TEST(first.at("line") == 7);
  BOOST_TEST(first.at("source") == "double numerator = -b + root;");
  // b / (2 c / b)
  BOOST_TEST(std::abs(first.at("bits").get<double>() - std::log2(5e9)) < 0.1);
  BOOST_TEST(found.at("roundings").at(0).at("line") == 6);
  BOOST_TEST(found.at("condition") == 2);

  const Json built = json_of(folder, file + " --at a=1,b=1e5,c=1 --build 'cc -O1'");
  BOOST_TEST((built.at("condition") == 2 && built.at("cause") == "formula"));
  BOOST_TEST(built.at("roundings").empty());
  BOOST_TEST(contains(built.at("note").get<std::string>(), "machine code"));
}

BOOST_AUTO_TEST_CASE(a_run_explains_its_witness_alike_on_every_tier) {
  const Sources folder;
  folder.write("f.fpcore", "(FPCore (y x) :pre (and (<= 1 y 2) (<= 1 x 1e12))\n"
                           "  (* y (- (sqrt (+ x 1)) ; <b>\n (sqrt x))))");
  const Results results = folder.run("kernel = 'f.fpcore'\nsamples = 500\nsearch.evaluations = "
                                     "500\n[[claim]]\nname = 'c'\nbase = 'abs(out)'\n",
                                     0);
  folder.expect(
      "mkdir other && cd other && ulpgauge run ../e.toml --out . --threads 1 --reference mpfr", 0);
  BOOST_TEST(outside_run(folder, "out/e.json") == outside_run(folder, "other/e.json"));

  const Explanation& found = results.claims.at(0).explanation.value();
  BOOST_TEST((found.input == "x" && found.log_x && found.profile.size() > 30));
  for (const Explanation::Point& point : found.profile) {
    // The condition number is 1 for y, and from 0.35 to 0.5 for x. With the result's own rounding,
    // that is at most 2.5 half ulps.
    BOOST_TEST((point.conditioning >= 1.17 && point.conditioning <= 1.25));
    BOOST_TEST(point.error <= 2 * point.x + 4);
  }
  const auto at = std::ranges::find(found.profile, found.input_value, &Explanation::Point::x);
  BOOST_TEST_REQUIRE((at != found.profile.end()));
  BOOST_TEST(std::abs(at->error / results.claims[0].worst->error.lo - 1) < 0.01);

  folder.expect("ulpgauge report out && test -s out/plots/e--c--profile.svg", 0);
  const std::string page = folder.read("out/index.html");
  BOOST_TEST(contains(page, "f.fpcore:2</small> <code>(* y (- (sqrt (+ x 1)) ; &lt;b&gt;</code>"));
  BOOST_TEST(contains(page, "The formula is at fault."));
  folder.expect("ulpgauge explain e.toml --claim c --at y=1.5 --threads 1", 0, "--at y=1.5,x=");
}

BOOST_AUTO_TEST_CASE(a_given_input_carries_its_declared_error) {
  const Sources folder;
  folder.write("f.fpcore", "(FPCore (x) (* 2 x))");
  const std::string flags = "f.fpcore --input-error x=abs:0.25 --at x=1";
  // 2 against 2.5, and at worst against 1.5.
  const auto relative = [&](const std::string& more) {
    return json_of(folder, flags + more)["error"]["lo"].get<double>() * 0x1p-52;
  };
  BOOST_TEST(std::abs(relative(",x_deviation=1") - 0.2) < 1e-6);
  BOOST_TEST(std::abs(relative("") - 1.0 / 3) < 1e-3);
}

BOOST_AUTO_TEST_CASE(bad_input_is_refused_with_its_cause) {
  const Sources folder;
  folder.write("f.fpcore", "(FPCore (x y) (/ (sqrt x) y))");
  for (const auto& [arguments, cause] : std::vector<std::pair<std::string, std::string>>{
           {"--at x=1", "'y' has no value"},
           {"--at x=1,z=1", "unknown input 'z'"},
           {"--at x=1,y", "write NAME=VALUE"},
           {"--at x=1,y=1,x=2", "'x' is given twice"},
           {"--at x=1,y=1e999", "'1e999', is not a finite number of binary64"},
           {"--at x=-1,y=1", "no exact value"},
           {"--at x=1,y=1 --claim c", "only an experiment has claims"},
           {"--input x=-2,-1 --at y=1 --samples 100 --search 100", "no input that was tried"}}) {
    folder.expect("ulpgauge explain f.fpcore " + arguments, 2, cause);
  }
}

BOOST_AUTO_TEST_SUITE_END()
