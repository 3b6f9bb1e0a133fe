#include <array>

#include "support/experiments.hpp"
#include "ulpgauge/api/assert.hpp"
#include "ulpgauge/api/gauge.hpp"

using namespace ulpgauge;
using namespace ulpgauge::testing;

namespace {

const std::string product_experiment =
    "samples = 2000\ninputs = {a = [-1, 1], b = [-1, 1]}\n"
    "claim = [{base = 'norm(a) * norm(b) + tiny', ulps = 2.1}]\n";

/// `sign` is that of one term, and should be 1.
Subject compiled_product(double sign) {
  return Subject::from_function<double>(
      "mine", "quat_product", [sign](const double* a, double* out) {
        const double* const b = a + 4;
        out[0] = a[0] * b[0] - (a[1] * b[1] + a[2] * b[2] + a[3] * b[3]);
        out[1] = a[0] * b[1] + b[0] * a[1] + (a[2] * b[3] - a[3] * b[2]);
        out[2] = a[0] * b[2] + b[0] * a[2] + (a[3] * b[1] - a[1] * b[3]);
        out[3] = a[0] * b[3] + b[0] * a[3] + (a[1] * b[2] - sign * a[2] * b[1]);
      });
}

} // namespace

BOOST_AUTO_TEST_SUITE(library)

BOOST_AUTO_TEST_CASE(compiled_code_holds_or_is_refuted_but_is_never_proved) {
  const Scratch scratch;
  const auto right = compiled_product(1).gauge(product_experiment, scratch.path());
  BOOST_TEST((right.exit_code == 0 && right.claims.at(0).verdict == "held"));
  BOOST_TEST(!right.claims[0].proved_ulps);
  BOOST_TEST(contains(scratch.read("index.html"), "mine"));
  const auto wrong = compiled_product(-1).gauge(product_experiment, scratch.path());
  BOOST_TEST((wrong.exit_code == 1 && wrong.claims.at(0).worst_ulps > 1e12));
  BOOST_TEST(contains(refusal([&] {
                        return compiled_product(1).gauge(
                            "format = 'binary32'\n" + product_experiment, scratch.path());
                      }),
                      "only in its own format"));
}

BOOST_AUTO_TEST_CASE(a_template_is_judged_against_its_meaning) {
  const auto textbook = [](auto v) { return sqrt(v[0] + v[1]) - sqrt(v[0]); };
  const auto stable = [](auto v) { return v[1] / (sqrt(v[0] + v[1]) + sqrt(v[0])); };
  const std::string experiment = "samples = 2000\ninputs = {v0 = [1e6, 2e6], v1 = [1, 2]}\n"
                                 "claim = [{base = 'out', ulps = 4}]\n";
  const Scratch scratch;
  const auto verdict = [&](const Subject& subject) {
    return subject.gauge(experiment, scratch.path()).claims.at(0).verdict;
  };
  BOOST_TEST(verdict(Subject::from_template("a", {{"v", 2}}, textbook, stable)) == "refuted");
  BOOST_TEST(verdict(Subject::from_template("b", {{"v", 2}}, stable)) == "proved");
}

BOOST_AUTO_TEST_CASE(a_name_never_becomes_a_path) {
  const auto twice = [](auto x) { return 2 * x[0]; };
  BOOST_TEST(
      contains(refusal([&] { Subject::from_template("../up", {{"x"}}, twice); }), "letters"));
  BOOST_TEST(contains(refusal([&] {
                        Subject::from_template("ok", {{"x"}, {"x"}}, twice);
                      }),
                      "twice"));
}

BOOST_AUTO_TEST_CASE(the_assertion_counts_ulps_of_the_base) {
  ULPGAUGE_CHECK(within_ulps(1 + 0x1p-22F, 1, 2, 1));
  BOOST_TEST(contains(within_ulps(1 + 0x1p-22F, 1, 2, 0.5).message, "4 ulps of the base 0.5"));
  const std::array<double, 2> computed{1, 0x1p-50};
  const std::array<double, 2> exact{1, 0};
  ULPGAUGE_CHECK(within_ulps(computed, exact, 4, 1));
  BOOST_TEST(contains(within_ulps(computed, exact, 4, exact).message, "[1] computed"));
  BOOST_TEST(!within_ulps(computed, std::array{1.0}, 4, 1));
  BOOST_TEST(!within_ulps(std::nan(""), 0, 1e300, 1e300));
  BOOST_TEST(!within_ulps(1.0, 1, 1, HUGE_VAL));
}

BOOST_AUTO_TEST_SUITE_END()
