// The assertion header under GoogleTest, and the message that it gives on a failure.
#include <gtest/gtest-spi.h>
#include <gtest/gtest.h>

#include <ulpgauge/api/assert.hpp>
#include <ulpgauge/kernels/frames/mrp.hpp>

using ulpgauge::Vec3;
using ulpgauge::within_ulps;

TEST(ForceAtSite, IsWithinSixteenUlpsOfTheForce) {
  const Vec3<float> force{1, 2, 3};
  const Vec3<float> computed = ulpgauge::force_at_site({0, 0, 0.5F}, force);
  const Vec3<double> exact{1.64, -1.52, 3};
  ULPGAUGE_CHECK(within_ulps(computed, exact, 16, ulpgauge::norm(force)));
}

TEST(WithinUlps, SaysHowFarOffAValueIs) {
  EXPECT_NONFATAL_FAILURE(ULPGAUGE_CHECK(within_ulps(1 + 0x1p-20F, 1, 2, 1)), "8 ulps of the base");
}
