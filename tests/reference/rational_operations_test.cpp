#include "ulpgauge/reference/rational_operations.hpp"

#include <set>

#include "support/harness.hpp"
#include "ulpgauge/reference/interval_machine.hpp"
#include "ulpgauge/tape/operations.hpp"

using namespace ulpgauge;

namespace {

std::string result_of(Op op, const char* a, const char* b = "0") {
  const std::array operands{Rational(a), Rational(b)};
  const auto result = apply_rational(op, {operands.data(), &operands[1], nullptr});
  return result ? result->get_str() : "none";
}

} // namespace

BOOST_AUTO_TEST_SUITE(rational_operations)

BOOST_AUTO_TEST_CASE(every_result_lies_in_the_enclosure) {
  const PrecisionScope precision(200);
  const std::vector<Rational> values{Rational(), {1, 1},  {-3, 1},  {1, 2},  {-5, 2},
                                     {1, 10},    {3, 10}, {-8, 27}, {4, 10}, {9, 25}};
  std::set<Op> settled;
  for (const Operation& row : all_operations()) {
    for (std::size_t n = 0; n < values.size() * values.size(); ++n) {
      std::array x{values[n % values.size()], values[n / values.size()], values[n % 7]};
      std::ranges::for_each(x, &Rational::canonicalize);
      if (const auto result = apply_rational(row.id, {x.data(), &x[1], &x[2]})) {
        const Interval truth =
            apply_exact(row.id, Format::binary64(), enclose(x[0]), enclose(x[1]), enclose(x[2]));
        const Interval tight = enclose(*result);
        BOOST_TEST((truth.lower() <= tight.upper() && tight.lower() <= truth.upper()),
                   row.name << ' ' << x[0].get_str() << ' ' << x[1].get_str());
        settled.insert(row.id);
      }
    }
  }
  BOOST_TEST(settled.size() >= 23U);
}

BOOST_AUTO_TEST_CASE(decides_what_enclosures_cannot) {
  BOOST_TEST(result_of(Op::fmod, "3/10", "1/10") == "0");
  BOOST_TEST(result_of(Op::remainder, "1/4", "1/10") == "1/20");
  BOOST_TEST(result_of(Op::remainder, "-7/20", "1/10") == "1/20");
  BOOST_TEST(result_of(Op::less, "1/3", "1/3") == "0");
  BOOST_TEST(result_of(Op::less_equal, "1/3", "1/3") == "1");
  BOOST_TEST(result_of(Op::hypot, "3/10", "2/5") == "1/2");
  BOOST_TEST(result_of(Op::pow, "8/27", "-2/3") == "9/4");
}

BOOST_AUTO_TEST_CASE(gives_up_what_is_irrational_missing_or_large) {
  BOOST_TEST(result_of(Op::sqrt, "1/10") == "none");
  BOOST_TEST(result_of(Op::sqrt, "-1/4") == "none");
  BOOST_TEST(result_of(Op::div, "1", "0") == "none");
  BOOST_TEST(result_of(Op::pow, "-8", "1/3") == "none");
  BOOST_TEST(result_of(Op::pow, "3", "1000000000000000000000") == "none");
  BOOST_TEST(!rational_of(Interval(Real::power_of_two(100'000'000))));
}

BOOST_AUTO_TEST_SUITE_END()
