#include "ulpgauge/reference/ladder.hpp"

#include <vector>

#include "support/harness.hpp"

using namespace ulpgauge;

namespace {

std::vector<int> rungs(Ladder ladder) {
  std::vector<int> all;
  while (ladder.climb()) {
    all.push_back(ladder.bits);
  }
  BOOST_TEST(!ladder.climb());
  BOOST_TEST(ladder.bits == ladder.top);
  return all;
}

} // namespace

BOOST_AUTO_TEST_SUITE(ladders)

BOOST_AUTO_TEST_CASE(the_last_rung_is_the_top_whatever_the_factor) {
  BOOST_TEST((rungs({128, 600}) == std::vector{128, 256, 512, 600}));
  BOOST_TEST((rungs({256, 16384, 4}) == std::vector{256, 1024, 4096, 16384}));
  BOOST_TEST((rungs({128, 64}) == std::vector{64}));
}

BOOST_AUTO_TEST_CASE(a_wide_format_starts_and_ends_higher) {
  BOOST_TEST((rungs(ladder_for(Format::mpfr(64), 512, 1)) == std::vector{128, 256, 512}));
  BOOST_TEST((rungs(ladder_for(Format::mpfr(65), 512, 1)) == std::vector{256, 512}));
  BOOST_TEST((rungs(ladder_for(Format::mpfr(4096))) == std::vector{8192, 16384, 32768, 65536}));
}

BOOST_AUTO_TEST_SUITE_END()
