#include <fstream>
#include <functional>
#include <limits>
#include <map>
#include <random>

#include <fmt/core.h>

#include "support/harness.hpp"
#include "ulpgauge/number/interval_functions.hpp"
#include "ulpgauge/number/interval_in_place.hpp"
#include "ulpgauge/number/numeral.hpp"
#include "ulpgauge/number/rational.hpp"
#include "ulpgauge/number/rounded.hpp"
#include "ulpgauge/reference/interval_machine.hpp"

using namespace ulpgauge;
using namespace ulpgauge::testing;

namespace {

using Operands = std::vector<Interval>;

auto from_table(Op op) {
  return [=](const Operands& x) { return apply_exact(op, Format::binary64(), x[0], x[1], 0); };
}
constexpr auto monotone = Variation::monotone;
constexpr auto pole = Variation::pole;

const std::map<std::string, std::function<Interval(const Operands&)>> operations{
    {"neg", [](const Operands& x) { return -x[0]; }},
    {"add", [](const Operands& x) { return x[0] + x[1]; }},
    {"sub", [](const Operands& x) { return x[0] - x[1]; }},
    {"mul", [](const Operands& x) { return x[0] * x[1]; }},
    {"div", [](const Operands& x) { return x[0] / x[1]; }},
    {"recip", [](const Operands& x) { return 1 / x[0]; }},
    {"sqr", [](const Operands& x) { return square(x[0]); }},
    {"sqrt", [](const Operands& x) { return sqrt(x[0]); }},
    {"fma", [](const Operands& x) { return fma(x[0], x[1], x[2]); }},
    {"sin", [](const Operands& x) { return sin(x[0]); }},
    {"cos", [](const Operands& x) { return cos(x[0]); }},
    {"asin", [](const Operands& x) { return asin(x[0]); }},
    {"acos", [](const Operands& x) { return acos(x[0]); }},
    {"atan2", [](const Operands& x) { return atan2(x[0], x[1]); }},
    {"exp", from_table(Op::exp)},
    {"exp2", from_table(Op::exp2)},
    {"log", from_table(Op::log)},
    {"log2", from_table(Op::log2)},
    {"log10", from_table(Op::log10)},
    {"tan", from_table(Op::tan)},
    {"atan", from_table(Op::atan)},
    {"sinh", from_table(Op::sinh)},
    {"cosh", from_table(Op::cosh)},
    {"tanh", from_table(Op::tanh)},
    {"asinh", from_table(Op::asinh)},
    {"acosh", from_table(Op::acosh)},
    {"atanh", from_table(Op::atanh)},
    {"floor", from_table(Op::floor)},
    {"ceil", from_table(Op::ceil)},
    {"trunc", from_table(Op::trunc)},
    {"roundTiesToAway", from_table(Op::round)},
    {"roundTiesToEven", from_table(Op::nearbyint)},
    // ITF's pow has no value for a negative base, or at the origin. Its pown has.
    {"pown", from_table(Op::pow)},
    {"pow", from_table(Op::pow)},
    {"abs", [](const Operands& x) { return abs(x[0]); }},
    {"min", [](const Operands& x) { return min(x[0], x[1]); }},
    {"max", [](const Operands& x) { return max(x[0], x[1]); }}};

/// The intervals of a line such as "add [1.0,2.0] [empty] = [empty];".
Operands intervals_on(std::string line) {
  std::erase(line, ' ');
  Operands found;
  for (auto open = line.find('['); open != std::string::npos; open = line.find('[', open + 1)) {
    std::string text = line.substr(open + 1, line.find(']', open) - open - 1);
    text = text == "entire" ? "-inf,inf" : text;
    const auto end = [](const std::string& number) {
      return parse_number(number, Format::binary64()).value();
    };
    const auto comma = text.find(',');
    found.push_back(text == "empty"
                        ? Interval::undefined()
                        : Interval(end(text.substr(0, comma)), end(text.substr(comma + 1))));
  }
  return found;
}

bool is_same_in_binary64(const Interval& ours, const Interval& expected) {
  if (expected.existence() == Existence::none) {
    return ours.existence() == Existence::none;
  }
  return ours.lower().to_double(MPFR_RNDD) == expected.lower() &&
         ours.upper().to_double(MPFR_RNDU) == expected.upper();
}

bool holds(const Interval& x, const Rational& truth) {
  return x.is_bounded() && to_rational(x.lower()) <= truth && truth <= to_rational(x.upper());
}

} // namespace

BOOST_AUTO_TEST_SUITE(intervals)

BOOST_AUTO_TEST_CASE(give_the_tightest_results_of_itf1788, *needs_shared()) {
  std::ifstream file(shared_path("data/itf1788/libieeep1788_elem.itl"));
  const PrecisionScope binary64(53);
  std::map<std::string, int> cases;
  bool is_decorated = false;
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with("testcase")) {
      is_decorated = line.find("_dec_") != std::string::npos;
    }
    line.erase(0, line.find_first_not_of(' '));
    const auto operation = operations.find(line.substr(0, line.find(' ')));
    if (!is_decorated && operation != operations.end()) {
      if (operation->first == "pown") { // Its exponent has no brackets.
        const std::size_t start = line.find(']') + 1;
        const std::string n = line.substr(start, line.find('=') - start);
        line.replace(start, n.size(), fmt::format("[{0},{0}]", n));
      }
      const Operands operands = intervals_on(line);
      if (operation->first == "pow" &&
          (operands[0].lower() < 0 || (operands[0].upper() == 0 && operands[1].contains(0)))) {
        continue;
      }
      BOOST_TEST(is_same_in_binary64(operation->second(operands), operands.back()), line);
      ++cases[operation->first];
    }
  }
  BOOST_TEST(cases.size() == operations.size());
}

BOOST_AUTO_TEST_CASE(contain_exact_rationals_tightly_at_any_precision) {
  std::mt19937_64 random(1788);
  const auto draw = [&] {
    return std::ldexp(static_cast<double>(static_cast<std::int64_t>(random())),
                      static_cast<int>(random() % 2000) - 1100);
  };
  for (int trial = 0; trial < 2000; ++trial) {
    const int bits = 2 + static_cast<int>(random() % 400);
    const PrecisionScope precision(bits);
    const double a = draw();
    const double b = trial % 4 == 0 ? std::nextafter(-a, 1) : draw();
    const std::vector<std::pair<Interval, Rational>> results{
        {Interval(a) + b, Rational(a) + b},
        {Interval(a) * b, Rational(a) * b},
        {Interval(a) / b, Rational(a) / b},
        {fma(Interval(a), a, b), Rational(a) * a + b}};
    for (const auto& [enclosure, truth] : results) {
      BOOST_TEST_CONTEXT(to_hex(a) << " and " << to_hex(b) << " at " << bits) {
        BOOST_TEST(holds(enclosure, truth));
        BOOST_TEST((to_rational(enclosure.width()) <=
                    abs(truth) * to_rational(Real::power_of_two(1 - bits))));
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(arithmetic_in_place_gives_the_ends_that_boost_does) {
  const double huge = std::numeric_limits<double>::infinity();
  const std::array ends{-huge, -7.1, -1.0 / 3, -0.0, 0.0, 1.0 / 3, 2.0, 7.1, huge};
  std::vector<Interval> all{Interval::undefined(), Interval::unknown(), sqrt(Interval(-1, 2))};
  for (std::size_t lo = 0; lo + 1 < ends.size(); ++lo) {
    for (std::size_t hi = std::max<std::size_t>(lo, 1); hi < ends.size(); ++hi) {
      all.emplace_back(ends[lo], ends[hi]);
    }
  }
  const auto spelled = [](const Interval& x) {
    return fmt::format("{} {} {}", to_hex(x.lower()), to_hex(x.upper()),
                       static_cast<int>(x.existence()));
  };
  Interval result;
  std::size_t served = 0;
  const auto check = [&](bool is_served, const Interval& expected) {
    served += is_served ? 1 : 0;
    if (is_served && spelled(result) != spelled(expected)) {
      BOOST_FAIL(spelled(result) << " is not " << spelled(expected));
    }
  };
  for (const int bits : {3, 128, 300, 64}) {
    const PrecisionScope precision(bits);
    for (const Interval& a : all) {
      check(in_place::assign(result, a.lower()), Interval(a.lower()));
      check(in_place::negate(result, a), -a);
      check(in_place::abs(result, a), abs(a));
      for (const Interval& b : all) {
        check(in_place::add(result, a, b), a + b);
        check(in_place::subtract(result, a, b), a - b);
        check(in_place::multiply(result, a, b), a * b);
        check(in_place::divide(result, a, b), a / b);
      }
    }
  }
  BOOST_TEST(served > 6000U);
  result = Interval::unknown();
  BOOST_TEST(!in_place::add(result, 1, 2));
}

BOOST_AUTO_TEST_CASE(track_whether_a_value_exists) {
  const Interval around_zero(-1, 1);
  BOOST_TEST(((1 / Interval(0)).existence() == Existence::none));
  BOOST_TEST(((0 * (1 / around_zero)).existence() == Existence::uncertain));
  BOOST_TEST((sqrt(around_zero).existence() == Existence::uncertain));
  BOOST_TEST((sqrt(around_zero * around_zero).existence() == Existence::certain));
  BOOST_TEST((acos(Interval(0, 2)).existence() == Existence::uncertain));
  BOOST_TEST((atan2(around_zero, Interval(0, 1)).existence() == Existence::uncertain));
  BOOST_TEST((Interval(std::numeric_limits<double>::infinity()).existence() == Existence::none));
}

BOOST_AUTO_TEST_CASE(a_described_function_knows_its_poles_its_open_ends_and_its_limits) {
  const Variation tangent = Variation::wave({{{}, pole, {}, pole}});
  BOOST_TEST((image(mpfr_tan, {tangent}, {1, 2}).existence() == Existence::uncertain));
  BOOST_TEST(image(mpfr_tan, {tangent}, {2, 4}).is_bounded());

  // A point can lie on the pole at zero, and an end of -0 is on the same side as one of +0.
  const auto cotangent =
      Variation::wave({Variation::pole, Variation::none, Variation::pole, Variation::none});
  BOOST_TEST((image(mpfr_cot, {cotangent}, 0).existence() == Existence::none));
  const Variation positive{.pieces = Variation::monotone, .lo = 0, .is_open = true};
  BOOST_TEST(
      image(mpfr_pow, {positive, {Variation::monotone}}, Interval(1, 2) - 1, -1).contains(8));
  const Variation above_zero{monotone, 0, HUGE_VAL, true};
  BOOST_TEST((image(mpfr_log, {above_zero}, {0, 1}).existence() == Existence::uncertain));
  const Variation even{Variation::monotone_each_side_of_zero};
  const Interval length = image(mpfr_hypot, {even, even}, {-3, 1}, {2, 4});
  BOOST_TEST((length.lower() == 2 && length.upper() == 5));
  BOOST_TEST(image(mpfr_gamma, {}, 4).contains(6));
  BOOST_TEST(!image(mpfr_gamma, {}, {1, 2}).is_bounded());
}

BOOST_AUTO_TEST_CASE(select_ignores_the_arm_not_taken_and_hulls_in_doubt) {
  BOOST_TEST(select(Interval(1) < 2, 3, Interval::undefined()).is_bounded());
  const Interval either = select(Interval(1, 3) < 2, 5, 7);
  BOOST_TEST((either.lower() == 5 && either.upper() == 7));
  BOOST_TEST(
      (select(Interval(1, 3) < 2, 5, Interval::undefined()).existence() == Existence::uncertain));
  BOOST_TEST((select(Interval::undefined() < 2, 5, 7).existence() == Existence::none));
}

BOOST_AUTO_TEST_CASE(know_closed_forms_of_trigonometry) {
  const Interval pi = Interval::pi();
  BOOST_TEST(sin(pi / 6).contains(0.5));
  BOOST_TEST(cos(pi / 3).contains(0.5));
  BOOST_TEST((sin(pi / 6).width() < 0x1p-120));
  BOOST_TEST((sin(Interval(1, 2)).upper() == 1));
  BOOST_TEST((cos(Interval(3, 4)).lower() == -1));
  BOOST_TEST((4 * atan2(Interval(1), Interval(1)) - pi).contains(0));
}

// An `if` would treat "undecided" as "false", and so enclose only one of its branches.
static_assert(!std::is_constructible_v<bool, Truth>);

BOOST_AUTO_TEST_CASE(a_comparison_is_certain_only_if_it_holds_at_every_point) {
  const Interval wide(Real(1), Real(3));
  BOOST_TEST(certainly(wide < 4));
  BOOST_TEST(!certainly(wide < 2));
  BOOST_TEST(!certainly(wide >= 2));
  BOOST_TEST(!certainly(sqrt(wide - 2) < 4));
}

BOOST_AUTO_TEST_SUITE_END()
