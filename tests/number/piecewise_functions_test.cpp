#include "ulpgauge/number/piecewise_functions.hpp"

#include <cmath>
#include <random>

#include "support/harness.hpp"

using namespace ulpgauge;

namespace {

bool is(const Interval& x, double lower, double upper, Existence existence = Existence::certain) {
  return x.lower() == lower && x.upper() == upper && x.existence() == existence;
}

bool has_no_value(const Interval& x) { return x.existence() == Existence::none; }

/// The hull of a function of the C library over a grid on the box, in steps of 1/64.
Interval over_grid(double (*function)(double, double), const Interval& a, const Interval& b) {
  double least = HUGE_VAL;
  double most = -HUGE_VAL;
  const std::array steps{64 * a.width().to_double(), 64 * b.width().to_double()};
  const std::array start{a.lower().to_double(), b.lower().to_double()};
  for (int i = 0; i <= steps[0]; ++i) {
    for (int j = 0; j <= steps[1]; ++j) {
      const double value = function(start[0] + i / 64.0, start[1] + j / 64.0);
      least = std::fmin(least, value);
      most = std::fmax(most, value);
    }
  }
  return {least, most};
}

} // namespace

BOOST_AUTO_TEST_SUITE(piecewise_functions)

BOOST_AUTO_TEST_CASE(pow_has_the_domain_that_c_gives_it) {
  BOOST_TEST(is(pow(Interval(-3, 2), 2), 0, 9));
  BOOST_TEST(is(pow(Interval(-3, 2), 3), -27, 8));
  BOOST_TEST(is(pow(Interval(-3, 2), 0), 1, 1));
  BOOST_TEST(is(pow(Interval(-4, -2), -1), -0.5, -0.25));
  BOOST_TEST(is(pow(Interval(0), Interval(0, 2)), 0, 1));
  BOOST_TEST(is(pow(Interval(-1), 1e300), 1, 1));
  BOOST_TEST(is(pow(Interval(-2, 1), -2), 0.25, HUGE_VAL, Existence::uncertain));
  BOOST_TEST(is(pow(Interval(-9, 4), 0.5), 0, 2, Existence::uncertain));
  BOOST_TEST(is(pow(Interval(-2), Interval(0.5, 4.5)), -8, 16, Existence::uncertain));
  BOOST_TEST(has_no_value(pow(Interval(0), -1)));
  BOOST_TEST(has_no_value(pow(Interval(-2, -1), Interval(0.25, 0.75))));
}

/// Ends that are quarters put jumps and ties on the corners and edges of a box.
BOOST_AUTO_TEST_CASE(remainders_span_what_a_fine_grid_finds_and_little_more) {
  std::mt19937 random(14);
  const auto side = [&](double offset) {
    const double lo = static_cast<double>(random() % 25) / 4 - offset;
    return Interval(lo, lo + static_cast<double>(random() % 4) / 4);
  };
  for (int trial = 0; trial < 1500; ++trial) {
    const Interval a = side(3.5);
    const Interval b = (trial % 2 == 0 ? 1 : -1) * side(-0.5);
    for (const auto& [ours, found] : {std::pair(fmod(a, b), over_grid(std::fmod, a, b)),
                                      {remainder(a, b), over_grid(std::remainder, a, b)}}) {
      BOOST_TEST_INFO_SCOPE("trial " << trial);
      BOOST_TEST(
          (ours.is_bounded() && ours.contains(found.lower()) && ours.contains(found.upper())));
      BOOST_TEST(ours.width().to_double() < found.width().to_double() + 0.25);
    }
  }
}

BOOST_AUTO_TEST_CASE(remainders_know_a_zero_divisor_and_unbounded_operands) {
  BOOST_TEST(has_no_value(fmod(Interval(1), 0)));
  BOOST_TEST(has_no_value(remainder(Interval(0), 0)));
  BOOST_TEST(is(fmod(Interval(5, 6), Interval(-1, 2)), 0, 2, Existence::uncertain));
  BOOST_TEST(is(fmod(Interval(-HUGE_VAL, HUGE_VAL), 3), -3, 3));
  BOOST_TEST(is(remainder(Interval(1, 2), Interval(3, HUGE_VAL)), -2, 2));
  // 2^(2 n) is 1 more than a multiple of 3.
  BOOST_TEST(is(fmod(Interval(Real::power_of_two(1'000'000'000)), 3), 1, 1));
}

BOOST_AUTO_TEST_CASE(gamma_knows_its_poles_and_its_extremes) {
  BOOST_TEST(is(tgamma(Interval(3, 5)), 2, 24));
  BOOST_TEST(has_no_value(tgamma(Interval(-2))));
  BOOST_TEST(has_no_value(lgamma(Interval(0))));
  BOOST_TEST((tgamma(Interval(-1.5, -0.5)).existence() == Existence::uncertain));
  // At a turning point, the best of a fine grid is right to about the square of its step.
  for (const double start : {1.0, -1.0, -2.0, -7.0}) {
    double least = HUGE_VAL;
    for (int k = 1; k < 100'000; ++k) {
      least = std::min(least, std::abs(std::tgamma(start + k / 1e5)));
    }
    const Interval branch(start + 0.01, start + 0.99);
    const double ours = abs(tgamma(branch)).lower().to_double();
    BOOST_TEST((ours <= least && least <= ours * (1 + 1e-9)), start);
    BOOST_TEST(std::abs(lgamma(branch).lower().to_double() - std::log(least)) < 1e-9);
  }
}

BOOST_AUTO_TEST_CASE(the_slow_series_stop_at_a_precision_that_serves_the_widest_format) {
  const PrecisionScope top_rung(16384);
  const Interval x = Interval(4) / 3;
  for (const Interval& zero : {erf(x) + erfc(x) - 1, tgamma(x + 1) - x * tgamma(x)}) {
    BOOST_TEST(zero.contains(0));
    BOOST_TEST((zero.width() < Real::power_of_two(-Format::max_precision - 128)));
    BOOST_TEST((zero.width() > Real::power_of_two(-most_series_bits - 8)));
  }
}

BOOST_AUTO_TEST_SUITE_END()
