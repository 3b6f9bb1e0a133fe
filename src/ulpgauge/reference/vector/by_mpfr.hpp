// What the vector tier leaves to MPFR, lane by lane: constants and the elementary functions.
#pragma once

#include "ulpgauge/number/interval.hpp"
#include "ulpgauge/tape/tape.hpp"

namespace ulpgauge::lanes {

/// One lane of a ball.
struct ScalarBall {
  double high = 0;
  double low = 0;
  double radius = 0;
};

/// Void unless `x` is bounded. A point that two doubles can hold has no radius.
ScalarBall ball_around(const Interval& x);

/// Undefined if the ball is void.
Interval interval_around(const ScalarBall& x);

/// sin, cos, asin, acos or atan2.
ScalarBall elementary_ball(Op op, const ScalarBall& a, const ScalarBall& b);

double elementary_rounded(const Instruction& instruction, const Format& subject, double a,
                          double b);

} // namespace ulpgauge::lanes
