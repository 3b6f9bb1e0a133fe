#include "ulpgauge/number/scaled_ball.hpp"

namespace ulpgauge {
namespace {

/// Exactly `value` * 2^exponent, unless that is outside MPFR's range.
Real scaled(double value, long exponent, mpfr_rnd_t direction) {
  Real x = value;
  mpfr_mul_2si(x.get(), x.get(), exponent, direction);
  return x;
}

ScaledBall rounded(const Real& x, mpfr_rnd_t direction) {
  long exponent = 0;
  const double fraction = mpfr_get_d_2exp(&exponent, x.get(), direction);
  return {{fraction}, exponent};
}

} // namespace

ScaledBall::ScaledBall(const Interval& x)
    : ScaledBall(x.is_bounded() ? hull(rounded(x.lower(), MPFR_RNDD), rounded(x.upper(), MPFR_RNDU))
                                : any()) {}

void ScaledBall::normalise(double size) {
  if (size == 0) {
    *this = {};
  } else if (!std::isfinite(size)) {
    ball_ = {0, infinity};
    exponent_ = 0;
  } else {
    // Only the smaller part can underflow, and the radius covers that.
    const int shift = std::ilogb(size);
    ball_ = {std::ldexp(ball_.mid, -shift),
             ball_.radius == 0 ? 0 : detail::ball_radius(std::ldexp(ball_.radius, -shift))};
    exponent_ += shift;
  }
}

Interval ScaledBall::interval() const {
  if (!is_finite()) {
    return Interval::unknown();
  }
  return {scaled(add_down(ball_.mid, -ball_.radius), exponent_, MPFR_RNDD),
          scaled(add_up(ball_.mid, ball_.radius), exponent_, MPFR_RNDU)};
}

// For |d| <= r < |m|, 1 / (m + d) is within r / (|m| (|m| - r)) of 1 / m.
ScaledBall operator/(const ScaledBall& a, const ScaledBall& b) {
  if (b.sign() == 0) {
    return ScaledBall::any();
  }
  const auto [mid, radius] = b.ball_;
  const double least_product = bound_below(std::abs(mid) * (std::abs(mid) - radius), 2);
  return a * ScaledBall(Ball::around(1 / mid).widened(radius / least_product), -b.exponent_);
}

ScaledBall hull(const ScaledBall& a, const ScaledBall& b) {
  if (!a.is_finite() || !b.is_finite()) {
    return ScaledBall::any();
  }
  if (a.exponent_ == b.exponent_ && a.ball_.mid == b.ball_.mid) {
    return a.ball_.radius >= b.ball_.radius ? a : b;
  }
  const long exponent = std::max(a.exponent_, b.exponent_);
  const Ball x = a.in_units_of(exponent);
  const Ball y = b.in_units_of(exponent);
  const double mid = (x.mid + y.mid) / 2;
  const double reach = std::max(std::abs(x.mid - mid) + x.radius, std::abs(y.mid - mid) + y.radius);
  return {{mid, detail::ball_radius(reach)}, exponent};
}

} // namespace ulpgauge
