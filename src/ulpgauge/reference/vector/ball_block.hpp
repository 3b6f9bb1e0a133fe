// Ball arithmetic on a whole block at a time, for code that is not itself compiled for each vector
// target.
//
// Guaranteed: on each lane the result contains the exact value at every point of the operands, and
// that value exists, unless the result is void. A void operand gives a void result.
#pragma once

#include <array>
#include <cstdint>

#include "ulpgauge/number/block.hpp"
#include "ulpgauge/reference/vector/series.hpp"

namespace ulpgauge::lanes {

/// On each lane a ball of ball-inl.hpp: finite, or void with NaN for its radius.
struct BallBlock {
  Lanes high;
  Lanes low;
  Lanes radius;

  [[nodiscard]] ScalarBall at(std::size_t lane) const {
    return {high[lane], low[lane], radius[lane]};
  }
  void set(std::size_t lane, const ScalarBall& x) {
    high[lane] = x.high;
    low[lane] = x.low;
    radius[lane] = x.radius;
  }
};

/// The block of `ball_at(lane)`.
template <class Function> BallBlock lane_by_lane(Function ball_at) {
  BallBlock block;
  for (std::size_t lane = 0; lane < block_lanes; ++lane) {
    block.set(lane, ball_at(lane));
  }
  return block;
}

/// A whole number on each lane.
struct alignas(64) Wholes : std::array<std::int64_t, block_lanes> {};

BallBlock operator-(const BallBlock& a);
BallBlock operator+(const BallBlock& a, const BallBlock& b);
BallBlock operator-(const BallBlock& a, const BallBlock& b);
BallBlock operator*(const BallBlock& a, const BallBlock& b);
BallBlock operator/(const BallBlock& a, const BallBlock& b);
BallBlock sqrt(const BallBlock& a);
/// `a`, negated where its midpoint is negative.
BallBlock abs(const BallBlock& a);
/// -1 for a negative number and 1 for any other; void in doubt.
BallBlock sign(const BallBlock& a);
/// a 2^exponent; void unless that power is a normal double.
BallBlock scaled(const BallBlock& a, const Wholes& exponent);
/// `first` where x < y, and `second` elsewhere. The one not taken may be void.
BallBlock where_less(const Lanes& x, const Lanes& y, const BallBlock& first,
                     const BallBlock& second);
/// Void unless all of `r` is within the series' reach.
BallBlock sum(const Series& series, const BallBlock& r);

/// A positive number in three words, so that large multiples of it are still known closely.
struct Modulus {
  explicit Modulus(const Interval& value);

  double high;
  ScalarBall rest;
};

/// x = multiple * modulus + rest. The rest is about half of the modulus at most, unless that would
/// take a multiple above 2^44; the multiple is then 0.
struct Reduced {
  Wholes multiple;
  BallBlock rest;
};

Reduced reduce(const BallBlock& x, const Modulus& modulus);

} // namespace ulpgauge::lanes
