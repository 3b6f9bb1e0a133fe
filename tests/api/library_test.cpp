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

/// Each formula is exactly its meaning, so a function that the tracer records as another one errs
/// by far more than the limit.
BOOST_AUTO_TEST_CASE(a_template_may_call_the_functions_of_libm) {
  const Scratch scratch;
  const auto check = [&](auto formula, auto meaning) {
    const auto claim = Subject::from_template("f", {{"v", 2}}, formula, meaning)
                           .gauge("samples = 200\ninputs = {v0 = [1.5, 3], v1 = [0.25, 0.75]}\n"
                                  "search = {evaluations = 200}\n"
                                  "claim = [{base = '1', ulps = 100}]\n",
                                  scratch.path())
                           .claims.at(0);
    BOOST_TEST((claim.verdict == "held" || claim.verdict == "proved"), claim.verdict);
    BOOST_TEST(claim.worst_ulps > 0);
  };
  check(
      [](auto v) {
        const auto x = v[0];
        const auto y = v[1];
        return exp2(y) + expm1(y) + log2(x) + log10(x) + log1p(y) + cbrt(x) + pow(x, y) +
               hypot(x, y) + tan(y) + atan(x) + erfc(y);
      },
      [](auto v) {
        const auto x = v[0];
        const auto y = v[1];
        const decltype(x) two = 2;
        return exp(y * log(two)) + exp(y) - 1 + log(x) / log(two) + log(x) / log(5 * two) +
               log(1 + y) + exp(log(x) / 3) + exp(y * log(x)) + sqrt(x * x + y * y) +
               sin(y) / cos(y) + atan2(x, 1) + 1 - erf(y);
      });
  check(
      [](auto v) {
        const auto x = v[0];
        const auto y = v[1];
        return sinh(y) + 2 * cosh(y) + tanh(y) + asinh(x) + 2 * acosh(x) + atanh(y) + ceil(x) +
               2 * trunc(-x) + round(x) + fmod(x, y) + 2 * remainder(x, y) + copysign(x, -y) +
               fdim(x, 4 * y) + ldexp(y, 3);
      },
      [](auto v) {
        const auto x = v[0];
        const auto y = v[1];
        return 1.5 * exp(y) + 0.5 * exp(-y) + 1 - 2 / (exp(2 * y) + 1) + log(x + sqrt(x * x + 1)) +
               2 * log(x + sqrt(x * x - 1)) + log((1 + y) / (1 - y)) / 2 - floor(-x) -
               2 * floor(x) + floor(x + 0.5) + x - y * floor(x / y) +
               2 * (x - y * nearbyint(x / y)) - x + max(x - 4 * y, 0) + 8 * y;
      });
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
