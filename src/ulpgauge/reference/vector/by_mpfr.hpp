// What the vector tier leaves to MPFR, lane by lane: constants, and whatever its vector code
// does not cover.
#pragma once

#include <limits>

#include "ulpgauge/number/interval.hpp"
#include "ulpgauge/tape/tape.hpp"

namespace ulpgauge::lanes {

/// One lane of a ball.
struct ScalarBall {
  double high = 0;
  double low = 0;
  double radius = 0;
};

constexpr ScalarBall void_ball{0, 0, std::numeric_limits<double>::quiet_NaN()};

/// Void unless `x` is bounded. A point that two doubles can hold has no radius.
ScalarBall ball_around(const Interval& x);

/// Undefined if the ball is void.
Interval interval_around(const ScalarBall& x);

/// Operands past the operation's arity are ignored.
ScalarBall ball_by_mpfr(Op op, const Format& subject, const std::array<ScalarBall, 3>& operands);

} // namespace ulpgauge::lanes
