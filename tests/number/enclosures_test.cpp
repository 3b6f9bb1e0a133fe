// DoubleInterval, Ball and Magnitude against exact rationals: first containment, then tightness.
#include <functional>
#include <random>

#include "support/harness.hpp"
#include "ulpgauge/number/ball.hpp"
#include "ulpgauge/number/rational.hpp"
#include "ulpgauge/number/round_outward.hpp"

using namespace ulpgauge;

namespace {

constexpr int trials = 4000;
constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
constexpr double largest = std::numeric_limits<double>::max();

class Random {
public:
  /// With a short or a full significand, and often zero, subnormal or near overflow.
  double awkward() {
    constexpr std::array exponents{-1074, -1022, -520, -60, 0, 0, 0, 0, 0, 510, 1012};
    const int exponent = exponents[engine_() % exponents.size()];
    return near(exponent + static_cast<int>(engine_() % 9));
  }

  /// At most 2^(exponent + 3) in size.
  double near(int exponent) {
    const double size = engine_() % 2 == 0 ? static_cast<double>(engine_() >> 11U) * 0x1p-53
                                           : static_cast<double>(engine_() % 9);
    return std::ldexp(engine_() % 2 == 0 ? size : -size, exponent);
  }

  DoubleInterval interval() {
    const double a = awkward();
    const double b = engine_() % 4 == 0 ? a : awkward();
    return {std::min(a, b), std::max(a, b)};
  }

  Ball ball() { return {awkward(), engine_() % 3 == 0 ? 0 : std::abs(awkward())}; }

private:
  std::mt19937_64 engine_{1};
};

struct Exact {
  Rational lo;
  Rational hi;
};

Exact exactly(const DoubleInterval& x) { return {x.lo, x.hi}; }
Exact exactly(const Ball& x) { return {Rational(x.mid) - x.radius, Rational(x.mid) + x.radius}; }
Rational exactly(const Magnitude& x) { return to_rational(x.plus_or_minus().upper()); }

/// Each of + - * / is largest and smallest at corners.
template <class Operation> Exact image(const Exact& a, const Exact& b, Operation operation) {
  const auto [lo, hi] = std::minmax<Rational>(
      {operation(a.lo, b.lo), operation(a.lo, b.hi), operation(a.hi, b.lo), operation(a.hi, b.hi)});
  return {lo, hi};
}

Exact absolute(const Exact& x) {
  return {std::max<Rational>({x.lo, -x.hi, 0}), std::max<Rational>(-x.lo, x.hi)};
}

bool contains(const Exact& outer, const Exact& inner) {
  return outer.lo <= inner.lo && inner.hi <= outer.hi;
}

/// Whether each end is outside the truth by less than `steps` doubles. Only overflow excuses it.
bool is_within(int steps, const DoubleInterval& x, const Exact& truth) {
  if (!x.is_finite()) {
    return absolute(truth).hi > largest;
  }
  DoubleInterval inner = x;
  for (int k = 0; k < steps; ++k) {
    inner = {std::nextafter(inner.lo, infinity), std::nextafter(inner.hi, -infinity)};
  }
  return contains(exactly(x), truth) && inner.lo > truth.lo && inner.hi < truth.hi;
}

/// The ends are the best doubles, except that near underflow they may be one further out.
int steps_allowed(const DoubleInterval& a, const DoubleInterval& b) {
  const auto is_tiny = [](double end) { return end != 0 && std::abs(end) < 0x1p-400; };
  const auto is_huge = [](double end) { return std::abs(end) > 0x1p400; };
  const std::array ends{a.lo, a.hi, b.lo, b.hi};
  return std::ranges::any_of(ends, is_tiny) || std::ranges::any_of(ends, is_huge) ? 2 : 1;
}

/// A ball may be wider than its inherited radius by a few roundings of its size, and the floor.
bool is_tight(const Ball& x, const Exact& truth, const Rational& inherited) {
  const Rational size = abs(Rational(x.mid)) + inherited;
  return contains(exactly(x), truth) &&
         x.radius <= inherited * (1 + 0x1p-48) + size * 0x1.01p-53 + 2 * radius_floor;
}

} // namespace

BOOST_AUTO_TEST_SUITE(enclosures)

BOOST_AUTO_TEST_CASE(double_intervals_are_the_nearest_doubles_around_the_truth) {
  Random random;
  for (int trial = 0; trial < trials; ++trial) {
    const DoubleInterval a = random.interval();
    const DoubleInterval b = random.interval();
    const Exact x = exactly(a);
    const Exact y = exactly(b);
    const int steps = steps_allowed(a, b);
    const bool holds =
        is_within(1, a + b, image(x, y, std::plus<Rational>())) &&
        is_within(1, a - b, image(x, y, std::minus<Rational>())) &&
        is_within(1, abs(a), absolute(x)) &&
        is_within(steps, a * b, image(x, y, std::multiplies<Rational>())) &&
        is_within(steps, square(a), image(absolute(x), absolute(x), std::multiplies<Rational>())) &&
        (b.contains_zero() || is_within(steps, a / b, image(x, y, std::divides<Rational>())));
    BOOST_TEST_REQUIRE(holds, std::hexfloat << a.lo << " " << a.hi << " " << b.lo << " " << b.hi);
  }
}

BOOST_AUTO_TEST_CASE(the_root_of_a_double_interval_squares_back_around_it) {
  Random random;
  for (int trial = 0; trial < trials; ++trial) {
    const double x = std::abs(random.awkward());
    const auto [lo, hi] = sqrt(DoubleInterval{x, x});
    const double next = std::nextafter(lo, infinity);
    const bool holds = Rational(lo) * lo <= x && x <= Rational(hi) * hi &&
                       hi <= (x < 0x1p-900 ? std::nextafter(next, infinity) : next);
    BOOST_TEST_REQUIRE(holds, std::hexfloat << x);
  }
  BOOST_TEST((sqrt(DoubleInterval{0, 9}) == DoubleInterval{0, 3}));
}

BOOST_AUTO_TEST_CASE(an_interval_rounds_outward_to_doubles) {
  for (const Rational& x : {Rational(1, 3), Rational(-5), Rational(Rational(1, 7) >> 1070U)}) {
    BOOST_TEST(is_within(1, round_outward(enclose(x)), {x, x}));
  }
  BOOST_TEST((round_outward(Interval(largest) * 2) == DoubleInterval{largest, infinity}));
  BOOST_TEST(!round_outward(Interval::undefined()).is_finite());
}

BOOST_AUTO_TEST_CASE(balls_contain_the_truth_and_little_else) {
  Random random;
  for (int trial = 0; trial < trials; ++trial) {
    const Ball a = random.ball();
    const Ball b = random.ball();
    const auto holds = [&](const Ball& result, auto operation, const Rational& inherited) {
      const Exact truth = image(exactly(a), exactly(b), operation);
      return std::isfinite(result.magnitude())
                 ? is_tight(result, truth, inherited) && absolute(truth).hi <= result.magnitude()
                 : absolute(truth).hi > largest / 2;
    };
    const Rational of_sum = Rational(a.radius) + b.radius;
    const Rational of_product =
        absolute(exactly(a)).hi * absolute(exactly(b)).hi - abs(Rational(a.mid) * b.mid);
    const bool all_hold = holds(a + b, std::plus<Rational>(), of_sum) &&
                          holds(a - b, std::minus<Rational>(), of_sum) &&
                          holds(a * b, std::multiplies<Rational>(), of_product) &&
                          is_within(8, a.absolute_values(), absolute(exactly(a)));
    BOOST_TEST_REQUIRE(all_hold, std::hexfloat << a.mid << " " << a.radius << " " << b.mid << " "
                                               << b.radius);
  }
}

BOOST_AUTO_TEST_CASE(a_ball_around_a_rounded_value_reaches_both_neighbours) {
  Random random;
  for (int trial = 0; trial < trials; ++trial) {
    const double x = random.awkward();
    const Ball ball = Ball::around(x);
    const bool holds =
        contains(exactly(ball), {std::nextafter(x, -infinity), std::nextafter(x, infinity)}) &&
        ball.radius <= std::abs(x) * 0x1.01p-52 + 2 * radius_floor;
    BOOST_TEST_REQUIRE(holds, std::hexfloat << x);
  }
}

BOOST_AUTO_TEST_CASE(the_norm_of_balls_is_bounded_closely) {
  Random random;
  for (int trial = 0; trial < trials; ++trial) {
    const std::array v{random.ball(), random.ball(), random.ball()};
    Rational squared;
    for (const Ball& x : v) {
      squared += absolute(exactly(x)).hi * absolute(exactly(x)).hi;
    }
    const double bound = norm_bound(v);
    const bool holds =
        std::isfinite(bound)
            ? squared <= Rational(bound) * bound &&
                  (bound < 0x1p-400 || Rational(bound) * bound <= squared * (1 + 0x1p-46))
            : squared > largest / 2;
    BOOST_TEST_REQUIRE(holds, "trial " << trial);
  }
}

BOOST_AUTO_TEST_CASE(counted_roundings_cover_a_sum_that_errs_one_way_at_every_step) {
  // 1 + u rounds down to 1, and 1 + u (1 + 2 u) rounds up to 1 + 2 u.
  for (const double term : {0x1p-53, 0x1.0000000000001p-53}) {
    double sum = 1;
    Rational truth = 1;
    for (int count = 1; count <= 1000; ++count) {
      sum += term;
      truth += term;
      const Ball ball = Ball::around_sum(sum, sum, count);
      const bool holds = bound_below(sum, count) <= truth && truth <= bound_above(sum, count) &&
                         contains(exactly(ball), {truth, truth}) &&
                         bound_above(sum, count) - truth <= (count + 1) * 0x1p-51 &&
                         ball.radius <= abs(truth - sum) * 1.001;
      BOOST_TEST_REQUIRE(holds, count << " terms");
    }
  }
  BOOST_TEST(Ball::around_sum(0, 0, 10).absolute_values().is_zero());
}

BOOST_AUTO_TEST_CASE(magnitudes_round_up_far_past_the_range_of_a_double) {
  Random random;
  const auto is_just_above = [](const Magnitude& x, const Rational& truth) {
    return truth <= exactly(x) && exactly(x) <= truth * (1 + 0x1p-50);
  };
  for (int trial = 0; trial < trials; ++trial) {
    const double x = std::abs(random.awkward());
    const long shift = std::array{0, 0, 3000, -3000}[static_cast<std::size_t>(trial % 4)];
    const Magnitude a = x;
    const Magnitude b(std::abs(random.awkward()), shift);
    const Rational y = exactly(b);
    const Interval third = enclose(y / -3);
    const double as_double = b.to_double();
    const bool holds =
        exactly(a) == x && is_just_above(a + b, x + y) && is_just_above(a * b, x * y) &&
        is_just_above(Magnitude::above(third.lower()), y / 3) &&
        (std::isinf(as_double) ? y > largest
                               : y <= as_double && (y == as_double || as_double <= radius_floor)) &&
        b.at_most(1, shift) == (y <= to_rational(Real::power_of_two(shift)));
    BOOST_TEST_REQUIRE(holds, "trial " << trial);
  }
  BOOST_TEST((Magnitude() * 3 + Magnitude()).to_double() == 0);
}

BOOST_AUTO_TEST_CASE(nothing_finite_comes_from_a_nan_or_an_infinity) {
  for (const double bad : {not_a_number, infinity}) {
    for (const double x : {0.0, 0x1p-1074, 1.0}) {
      for (const Ball& ball : {Ball{bad, 0}, Ball{1, bad}}) {
        BOOST_TEST(!std::isfinite((ball + Ball{x}).magnitude()));
        BOOST_TEST(!std::isfinite((ball * Ball{x}).magnitude()));
        BOOST_TEST(!std::isfinite((Ball{x} * ball).magnitude()));
        BOOST_TEST(!std::isfinite(norm_bound({Ball{x}, ball, Ball{x}})));
        BOOST_TEST((ball.absolute_values() == DoubleInterval{0, infinity}));
      }
      BOOST_TEST(!(Magnitude(bad) * x).at_most(largest, 5000));
      BOOST_TEST(!(Magnitude(bad) + Magnitude(x, 5000)).at_most(largest, 5000));
      for (const double result : {add_up(bad, x), mul_up(bad, x), div_up(bad, 1 + x)}) {
        BOOST_TEST(!std::isfinite(result));
      }
    }
  }
}

BOOST_AUTO_TEST_SUITE_END()
