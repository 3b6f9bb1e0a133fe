#include "ulpgauge/sample/draw.hpp"

#include <algorithm>
#include <bit>
#include <cfloat>
#include <cmath>
#include <map>

#include <Random123/philox.h>

#include "support/harness.hpp"
#include "support/targets.hpp"

namespace ulpgauge {
namespace {

/// The values of the last coordinate.
std::vector<double> drawn(const std::vector<Coordinate>& coordinates, std::uint64_t first,
                          std::size_t blocks, std::uint64_t seed = 1) {
  Block points(coordinates.size(), Format::binary64());
  std::vector<double> values;
  for (std::size_t block = 0; block < blocks; ++block) {
    draw(coordinates, seed, first + block * block_lanes, points);
    const Lanes& column = points.column(coordinates.size() - 1);
    values.insert(values.end(), column.begin(), column.end());
  }
  return values;
}

/// Each of `classes` must get its share, to within five standard deviations.
template <class Classify>
void check_even(const std::vector<double>& values, std::size_t classes, Classify classify) {
  std::map<double, double> counts;
  for (const double value : values) {
    ++counts[classify(value)];
  }
  BOOST_TEST(counts.size() == classes);
  const double share = static_cast<double>(values.size()) / static_cast<double>(classes);
  for (const auto& [name, count] : counts) {
    BOOST_TEST(std::abs(count - share) < 5 * std::sqrt(share), "class " << name);
  }
}

BOOST_AUTO_TEST_SUITE(drawing)

BOOST_AUTO_TEST_CASE(the_bits_are_those_of_random123_also_past_sample_2_to_the_32) {
  constexpr std::uint64_t seed = 0xfedcba98f6543210;
  constexpr std::uint64_t first = (std::uint64_t{3} << 32U) - 20;
  const Coordinate word{Distribution::integer, {0, 0x1p32 - 1}};
  testing::on_every_target([&] {
    for (std::uint32_t c = 0; c < 4; ++c) {
      const std::vector<double> values = drawn(std::vector(c + 1, word), first, 1, seed);
      for (std::uint64_t n = first; n < first + block_lanes; ++n) {
        const philox4x32_ctr_t counter{
            {static_cast<std::uint32_t>(n), static_cast<std::uint32_t>(n >> 32U), c / 2, 0}};
        const philox4x32_ctr_t bits = philox4x32_R(7, counter, {{0xf6543210, 0xfedcba98}});
        BOOST_TEST(values[n - first] == bits.v[c % 2 == 0 ? 0 : 2]);
      }
    }
  });
}

BOOST_AUTO_TEST_CASE(values_stay_in_range_and_depend_on_the_sample_number_alone) {
  const std::vector<Coordinate> awkward{{Distribution::uniform, {-DBL_MAX, DBL_MAX}},
                                        {Distribution::uniform, {-FLT_MAX, FLT_MAX}, true},
                                        {Distribution::uniform, {0x1p-100, 1}, true},
                                        {Distribution::uniform, {-0x1p-60, 0x1p-60}, true},
                                        {Distribution::uniform, {-0x1p-140, 0x1p-140}, true},
                                        {Distribution::uniform, {1, 1 + FLT_EPSILON}, true},
                                        {Distribution::uniform, {-3, 5}, true},
                                        {Distribution::uniform, {0x1p-1074, 0x5p-1074}},
                                        {Distribution::uniform, {-1e-300, 1e-300}},
                                        {Distribution::uniform, {-0x1p-971, 0x1p-971}},
                                        {Distribution::uniform, {1, 1 + DBL_EPSILON}},
                                        {Distribution::uniform, {0.1, 0.1}},
                                        {Distribution::binades, {0x1p-1074, DBL_MAX}},
                                        {Distribution::binades, {0x1p-149, FLT_MAX}, true},
                                        {Distribution::binades, {3, 3 + 4 * DBL_EPSILON}},
                                        {Distribution::integer, {-3, 0x1p60}},
                                        {Distribution::cycle, {2, 8}}};
  std::vector<Coordinate> coordinates;
  for (const Coordinate& coordinate : awkward) {
    coordinates.push_back(coordinate);
    const std::vector<double> values = drawn(coordinates, 0, 20);
    BOOST_TEST(std::all_of(values.begin(), values.end(), [&](double x) {
      return coordinate.range.lo <= x && x <= coordinate.range.hi &&
             (!coordinate.binary32 || static_cast<float>(x) == x);
    }));
    testing::on_every_target([&] {
      const std::vector<double> later = drawn(coordinates, 37, 19);
      BOOST_TEST(std::equal(later.begin(), later.end(), values.begin() + 37));
    });
  }
}

BOOST_AUTO_TEST_CASE(each_law_spreads_evenly) {
  const auto floor = [](double x) { return std::floor(x); };
  const Coordinate short_uniform{Distribution::uniform, {-3, 5}, true};
  check_even(drawn({{Distribution::uniform, {-3, 5}}}, 0, 200), 8, floor);
  check_even(drawn({short_uniform, short_uniform}, 0, 200), 8, floor);
  check_even(drawn({{Distribution::integer, {-2, 4}}}, 0, 200), 7, floor);
  check_even(drawn({{Distribution::binades, {0x1p-1040, 0x1p-1010}}}, 0, 200), 30,
             [](double x) { return std::logb(x); });
  check_even(drawn({{Distribution::signed_binades, {2, 32}}}, 0, 200), 8,
             [](double x) { return std::copysign(std::logb(x), x); });
  BOOST_TEST(drawn({{Distribution::cycle, {2, 8}}}, std::uint64_t{1} << 33U, 1)[0] ==
             3); // 2^33 = 1 mod 7
}

BOOST_AUTO_TEST_CASE(small_values_have_random_last_bits) {
  for (const Coordinate& coordinate : {Coordinate{Distribution::uniform, {-1, 1}},
                                       Coordinate{Distribution::uniform, {-1, 1}, true},
                                       Coordinate{Distribution::binades, {1e-300, 1e300}}}) {
    std::vector<double> values = drawn({coordinate}, 0, 4000);
    std::erase_if(values, [](double x) { return std::abs(x) > 0x1p-9; });
    check_even(values, 4, [&](double x) {
      return static_cast<double>(
          std::bit_cast<std::uint64_t>(x) >> (coordinate.binary32 ? 29U : 0U) & 3U);
    });
  }
}

BOOST_AUTO_TEST_CASE(an_unknown_target_is_refused_with_the_known_ones) {
  const std::string message = testing::refusal([] { use_vector_target("MMX"); });
  BOOST_TEST(testing::contains(message, "MMX"));
  BOOST_TEST(testing::contains(message, "SCALAR")); // Under every compiler.
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace
} // namespace ulpgauge
