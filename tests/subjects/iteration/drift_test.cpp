// Drift curves, on runs whose errors or whose law of growth are known.
#include <algorithm>
#include <cmath>
#include <random>

#include <fmt/core.h>

#include "subjects/source/fixture.hpp"
#include "ulpgauge/study/growth.hpp"

using namespace ulpgauge;
using namespace ulpgauge::testing;

namespace {

struct Runs : Sources {
  Runs() {
    write("s.fpcore", "(FPCore sum (t dt) :precision binary32 (+ t dt))\n"
                      "(FPCore low_pass (t dt) :precision binary32 (+ t (* 0.25 (- dt t))))\n"
                      "(FPCore logistic (t dt) :precision binary32 (* dt (* t (- 1 t))))\n"
                      "(FPCore fall (t dt x) (array (! :precision binary32 (+ t dt)) (+ x t)))\n");
  }

  /// Of a core whose state is t.
  [[nodiscard]] std::vector<Drift> drifts(const std::string& core, int steps,
                                          const std::string& rest) const {
    return run(fmt::format("kernel = 's.fpcore#{}'\niterate = {}\nfeed.out = 't{}'\n{}\n", core,
                           steps, core == "fall" ? ",x" : "", rest),
               0)
        .drifts;
  }

  /// Numbers within 1/2 of zero, as the column dt.
  void write_noise(int rows, unsigned seed) const {
    std::mt19937 random(seed);
    std::string table = "dt\n";
    for (int k = 0; k < rows; ++k) {
      table += fmt::format("{}\n", std::ldexp(static_cast<double>(random()), -32) - 0.5);
    }
    write("noise.csv", table);
  }
};

template <class Law> std::string growth_of(Law law) {
  std::vector<Drift::Point> points;
  for (std::uint64_t step = 1; step < 10'000; step += 1 + step / 4) {
    const double error = law(static_cast<double>(step));
    points.push_back({step, {error, error}});
  }
  return estimate_growth(points).name;
}

} // namespace

BOOST_FIXTURE_TEST_SUITE(drift, Runs)

BOOST_AUTO_TEST_CASE(points_hold_the_largest_error_of_all_the_steps_so_far) {
  const auto curves = drifts("sum", 1234,
                             "inputs = {t = 0, dt = 0.1}\n[drift]\ntolerance.t = 1e-4\n"
                             "invariants.ticks = '[t, 4 * t] - dt'");
  // Every sum and product here is exact in binary64.
  std::vector<double> largest{0};
  float time = 0;
  for (int step = 1; step <= 1234; ++step) {
    time += 0.1F;
    largest.push_back(std::max(largest.back(), std::abs(time - step * double{0.1F})));
  }
  BOOST_TEST_REQUIRE((curves.size() == 2 && curves[0].points.size() == curves[1].points.size()));
  BOOST_TEST((curves[0].points.size() == 30 && curves[0].points.back().step == 1234));
  for (std::size_t k = 0; k < curves[0].points.size(); ++k) {
    const double error = largest.at(curves[0].points[k].step);
    for (const auto& [curve, truth] :
         {std::pair(curves[0], error), std::pair(curves[1], 4 * error)}) {
      const DoubleInterval& found = curve.points[k].error;
      BOOST_TEST((found.lo <= truth && truth <= found.hi && found.width() <= 0x1p-50 * truth));
    }
  }
  const auto last_within = std::ranges::upper_bound(largest, 1e-4) - largest.begin() - 1;
  BOOST_TEST((0 < last_within && last_within < 1234));
  BOOST_TEST(curves[0].last_step_within == last_within);
  BOOST_TEST(!curves[1].tolerance);

  expect("ulpgauge report out", 0);
  BOOST_TEST(contains(read("out/index.html"), "Drift of ticks"));
  BOOST_TEST(contains(read("out/report.md"), fmt::format("to step {}", last_within)));
  expect("ulpgauge drift e.toml --json", 0, fmt::format("\"last_step_within\": {}", last_within));
}

BOOST_AUTO_TEST_CASE(runs_of_a_known_law_get_its_name) {
  // Within a binade every sum is rounded alike, so t errs linearly, and its integral as the square.
  const auto fall = drifts("fall", 2000, "inputs = {t = 1024, dt = 0.1, x = 0}\n[drift]");
  BOOST_TEST((fall.at(0).growth == "linear" && fall.at(1).growth == "quadratic"));
  // Its error stops growing after some 25 steps, when it is as large as the state.
  BOOST_TEST(drifts("logistic", 500, "inputs = {t = 0.3, dt = 4}\n[drift]").at(0).growth ==
             "exponential");
  BOOST_TEST(drifts("sum", 200, "inputs = {t = 0, dt = 1}\n[drift]").at(0).growth == "bounded");
  BOOST_TEST(drifts("sum", 50, "inputs = {t = 1024, dt = 0.1}\n[drift]").at(0).growth == "");

  // One random walk can look like a neighbouring law, so most of several must not.
  const std::string on_noise = "measurements = 'noise.csv'\ninputs.t = 1536\n[drift]";
  int square_roots = 0;
  for (unsigned seed = 1; seed <= 5; ++seed) {
    write_noise(10'000, seed);
    square_roots += drifts("sum", 10'000, on_noise).at(0).growth == "square root" ? 1 : 0;
  }
  BOOST_TEST(square_roots >= 3);
  BOOST_TEST(drifts("low_pass", 10'000, on_noise).at(0).growth == "bounded");
}

BOOST_AUTO_TEST_CASE(transients_and_jumps_do_not_decide_the_law) {
  BOOST_TEST(growth_of([](double k) { return std::sqrt(k) * std::exp(k / 1000); }) ==
             "exponential");
  BOOST_TEST(growth_of([](double k) { return std::min(k, 700.0); }) == "bounded");
  BOOST_TEST(growth_of([](double k) { return k * k * k; }) == "quadratic");
  BOOST_TEST(growth_of([](double k) { return k < 60 ? k : 1e12; }) == "bounded");
}

BOOST_AUTO_TEST_CASE(a_curve_starts_at_the_witness_and_ends_where_it_must) {
  const Results results =
      run("kernel = 's.fpcore#sum'\niterate = 100\nfeed.out = 't'\nsamples = 50\n"
          "inputs = {t = 0, dt = [0.1, 0.2]}\n[drift]\n[[claim]]\nunit = 's'\n",
          0);
  BOOST_TEST((results.drifts.at(0).start == results.claims.at(0).worst->inputs));
  BOOST_TEST(results.drifts[0].points.back().error.hi >= results.claims[0].worst->error.lo);

  const auto curves = drifts("sum", 9,
                             "inputs = {t = 0, dt = 1e38}\n"
                             "drift.invariants.root = 'sqrt(2.5e38 - t)'");
  BOOST_TEST(curves.at(0).obstacle == "at step 4, the subject gives a NaN or an infinity");
  BOOST_TEST(curves.at(1).obstacle == "at step 3, its error may have no finite value");
}

BOOST_AUTO_TEST_CASE(an_exact_run_is_within_a_tolerance_of_zero) {
  const std::string drift = "ulpgauge drift s.fpcore#sum --feed out=t --iterate 9 --at t=0,dt=0.5";
  expect(drift + " --tolerance 0", 0, "0 at all these steps");
  const Drift curve = drifts("sum", 9, "inputs = {t = 0, dt = 0.5}\n[drift]").at(0);
  BOOST_TEST(!std::signbit(curve.points.back().error.lo));
}

BOOST_AUTO_TEST_CASE(bad_curves_are_refused) {
  const std::string sum = "ulpgauge drift s.fpcore#sum --at t=0,dt=1 ";
  expect(sum, 2, "add iterate = STEPS");
  for (const auto& [flags, message] : Fields{{"--invariant e=z", "--invariant 'e': "},
                                             {"--invariant t=dt", "a curve called 't' already"},
                                             {"--tolerance z=1", "unknown curve 'z'"},
                                             {"--tolerance=-1", "must not be negative"},
                                             {"--tolerance t=nan", "a finite number"}}) {
    expect(sum + "--feed out=t --iterate 9 " + flags, 2, message);
  }
}

BOOST_AUTO_TEST_SUITE_END()
