// The enclosures behind a run's bound, against exact rationals and against the worst disturbance.
#include "prove/random_kernels.hpp"
#include "support/harness.hpp"
#include "ulpgauge/number/rational.hpp"
#include "ulpgauge/prove/iteration/response.hpp"
#include "ulpgauge/prove/iteration/taylor_model.hpp"
#include "ulpgauge/prove/iteration/zonotope.hpp"

using namespace ulpgauge;
using namespace ulpgauge::run_proof;
using namespace ulpgauge::testing;

namespace {

bool holds(const TaylorModel& model, const std::vector<Rational>& symbols, const Rational& x) {
  Rational value = model.centre();
  auto term = model.terms().begin();
  for (std::size_t k = 0; term != model.terms().end(); ++k) {
    value += *term++ * symbols[k];
    for (std::size_t j = 0; j <= k; ++j) {
      value += *term++ * symbols[j] * symbols[k];
    }
  }
  const Rational radius = model.rest_beyond(symbols.size());
  return abs(value - x) <= radius && model.range().lo <= x && x <= model.range().hi;
}

/// The largest size of each component after steps with these matrices, from a start within `start`
/// and with a disturbance within `push` at each. Long doubles come within 1e-12 of it.
Sizes worst_case(const std::vector<Matrix>& steps, const Sizes& start, const Sizes& push) {
  const std::size_t n = push.size();
  Sizes worst;
  for (std::size_t i = 0; i < n; ++i) {
    std::vector<long double> row(n);
    std::vector<long double> next(n);
    row[i] = 1;
    long double sum = 0;
    for (auto m = steps.rbegin(); m != steps.rend(); ++m, row.swap(next)) {
      for (std::size_t j = 0; j < n; ++j) {
        sum += std::abs(row[j]) * push[j];
        next[j] = 0;
        for (std::size_t k = 0; k < n; ++k) {
          next[j] += row[k] * (*m)[k * n + j];
        }
      }
    }
    for (std::size_t j = 0; j < n; ++j) {
      sum += std::abs(row[j]) * start[j];
    }
    worst.push_back(static_cast<double>(sum * (1 - 1e-12L)));
  }
  return worst;
}

void check_between(const Sizes& bound, const Sizes& worst, double factor) {
  for (std::size_t i = 0; i < worst.size(); ++i) {
    BOOST_TEST(worst[i] <= bound[i]);
    BOOST_TEST(bound[i] <= factor * worst[i]);
  }
}

const Matrix rotation{0.6, -0.8, 0.8, 0.6};
/// No diagonal norm makes these contract.
const Matrix biquad{1.8, -0.9, 1, 0};
const Matrix slow_biquad{1.99, -0.999, 1, 0};
/// Its components differ in scale by 1e6.
const Matrix leapfrog{0.99, 1e5, -1e-7, 1};
const Matrix shear{1, 0.1, 0, 1};

} // namespace

BOOST_AUTO_TEST_SUITE(iteration_sets)

BOOST_AUTO_TEST_CASE(taylor_models_hold_exact_rationals) {
  int checked = 0;
  for (std::uint64_t seed = 0; seed < 1500; ++seed) {
    Random random(seed);
    std::vector<Rational> symbols;
    std::vector<std::pair<TaylorModel, Rational>> pool;
    const double scale = random.pick<double>({1, 1, 1, 0x1p-300, 0x1p300});
    for (std::size_t k = 0; k < 3; ++k) {
      const double centre = scale * random.pick<double>({0, 1, -3, 0.75});
      const double radius = scale * random.pick<double>({0x1p-48, 0x1p-10, 0.125, 0.5, 2});
      symbols.emplace_back(random.pick<double>({-1, 1, 2 * random.fraction() - 1}));
      pool.emplace_back(TaylorModel::variable({centre - radius, centre + radius}, k),
                        centre + radius * symbols[k]);
    }
    pool.emplace_back(TaylorModel({0.3, 0.31}), random.pick<double>({0.3, 0.31}));
    for (int k = 0; k < 8; ++k) {
      const auto& [a, x] = pool[random.below(pool.size())];
      const auto& [b, y] = pool[random.below(pool.size())];
      std::pair<TaylorModel, Rational> next;
      switch (random.below(7)) {
      case 0: next = {a + b, x + y}; break;
      case 1: next = {a - b, x - y}; break;
      case 2: next = {-a * b, -x * y}; break;
      case 3: next = {a * b, x * y}; break;
      case 4: next = {a / b, y == 0 ? y : Rational(x / y)}; break;
      case 5: next = {abs(a), abs(x)}; break;
      default: next = {sqrt(a * a), abs(x)};
      }
      if (next.first.range().is_finite()) {
        BOOST_TEST_REQUIRE(holds(next.first, symbols, next.second), "seed " << seed);
        pool.push_back(next);
        ++checked;
      }
    }
  }
  BOOST_TEST(checked > 9000);
}

BOOST_AUTO_TEST_CASE(a_remainder_is_of_third_order) {
  const TaylorModel p = TaylorModel::variable({0.999, 1.001}, 0);
  const TaylorModel r = TaylorModel::variable({1.999, 2.001}, 1);
  BOOST_TEST((p - p * p / (p + r)).rest_beyond(2) < 1e-8);
  BOOST_TEST(sqrt(p * r).rest_beyond(2) < 1e-8);
}

BOOST_AUTO_TEST_CASE(a_zonotope_holds_the_worst_disturbance_and_does_not_wrap) {
  for (const Matrix& m : {rotation, biquad, slow_biquad, leapfrog, shear}) {
    const Sizes push{1, m == leapfrog ? 1e-6 : 0.5};
    Zonotope set(2);
    for (std::size_t steps = 1; steps <= 1000; ++steps) {
      set.map(m, {}, push, {infinity, infinity});
      if (steps % 251 <= 1 || steps == 17 || steps == 257) {
        check_between(set.hull(), worst_case({steps, m}, {0, 0}, push), steps < 17 ? 1.001 : 4);
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(a_zonotope_holds_every_matrix_within_the_spread) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    Random random(seed);
    const Sizes push{1, seed % 2 == 0 ? 0 : 1e-9, 1e9};
    Zonotope set(3);
    std::vector<Matrix> steps;
    while (steps.size() < 40) {
      Matrix m(9);
      std::ranges::generate(m, [&] { return 2 * random.fraction() - (seed < 10 ? 1 : 0); });
      set.map(m, Matrix(9, 0x1.1p-7), push, Sizes(3, infinity));
      std::ranges::for_each(m, [](double& entry) { entry += 0x1p-7; });
      steps.push_back(m);
    }
    check_between(set.hull(), worst_case(steps, Sizes(3), push), 1000);
  }
}

BOOST_AUTO_TEST_CASE(a_response_bounds_the_worst_disturbance_at_each_step) {
  std::uint64_t work = 0;
  for (const Matrix& m : {rotation, biquad, slow_biquad, leapfrog, shear}) {
    const Response::Drive drive{{500, 0}, {1, m == leapfrog ? 1e-6 : 0.5}};
    const bool contracts = m == biquad || m == slow_biquad;
    const Response response(m, 2, contracts ? forever : 5000, work);
    const Sizes peak = response.peak(drive).value();
    for (const std::size_t steps : {1U, 5U, 700U, 1025U, 5000U}) {
      const Sizes worst = worst_case({steps, m}, drive.start, drive.push);
      check_between(peak, worst, infinity);
      check_between(response.at(steps, drive, peak), worst, steps <= 5 ? 1.001 : 30);
    }
  }
}

BOOST_AUTO_TEST_CASE(a_bound_for_all_time_is_the_geometric_series) {
  std::uint64_t work = 0;
  for (const double rate : {0.5, 0x1p-8, 0x1p-25}) {
    const Response response({1 - rate}, 1, forever, work);
    check_between(response.peak({{0}, {1}}).value(), {1 / rate}, 1.001);
    check_between(response.peak({{0}, {1}, {rate / 2}}).value(), {2 / rate}, 1.1);
    BOOST_TEST(!response.peak({{0}, {1}, {rate}}));
  }
  BOOST_TEST(!Response({1}, 1, forever, work).peak({{0}, {1}}));
  BOOST_TEST(!Response(shear, 2, forever, work).peak({{0, 0}, {1, 1}}));
  BOOST_TEST(!Response({4}, 1, 1000, work).peak({{0}, {1}}));
}

BOOST_AUTO_TEST_SUITE_END()
