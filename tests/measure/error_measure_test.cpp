#include "ulpgauge/measure/error_measure.hpp"

#include "support/harness.hpp"

using namespace ulpgauge;

BOOST_AUTO_TEST_SUITE(error_measure)

BOOST_AUTO_TEST_CASE(doubles_and_mpfr_follow_the_same_rules) {
  struct Case {
    DoubleInterval deviation, unit, error;
  };
  constexpr double largest = std::numeric_limits<double>::max();
  for (const auto& [deviation, unit, error] :
       std::vector<Case>{{{0, 0}, {0, 0}, {0, 0}},
                         {{1, 1}, {0, 0}, {infinity, infinity}},
                         {{0, 1}, {0, 0}, {0, infinity}},
                         {{1, 3}, {0, 2}, {0.5, infinity}},
                         {{-1, 3}, {2, 4}, {0, 1.5}},
                         {{1, 1}, {0, infinity}, {0, infinity}},
                         {{1, 1}, {3, 3}, {0x1.5555555555555p-2, 0x1.5555555555556p-2}},
                         {{largest, largest}, {0.5, 0.5}, {largest, infinity}},
                         {{0x1p-1000, 0x1p-1000}, {0x1p100, 0x1p100}, {0, 0x1p-1074}}}) {
    BOOST_TEST_INFO_SCOPE(deviation.lo << " " << deviation.hi << " / " << unit.lo << " "
                                       << unit.hi);
    BOOST_TEST((error_in_units(deviation, unit) == error));
    BOOST_TEST((error_in_units(Interval(deviation.lo, deviation.hi), Interval(unit.lo, unit.hi)) ==
                error));
  }
}

BOOST_AUTO_TEST_CASE(an_infinite_deviation_is_infinite_on_any_unit) {
  constexpr DoubleInterval infinite{infinity, infinity};
  BOOST_TEST((error_in_units(infinite, {1, 2}) == infinite));
  BOOST_TEST((error_in_units(infinite, {0, infinity}) == infinite));
}

BOOST_AUTO_TEST_SUITE_END()
