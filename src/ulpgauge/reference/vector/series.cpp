// The error analysis of `sum_series` in ball_block.cpp. Horner's rule takes q to c + r q. With u
// the unit roundoff, r is a double word whose low part is at most u `reach`.
#include "ulpgauge/reference/vector/series.hpp"

#include <cmath>

#include "ulpgauge/number/magnitude.hpp"

namespace ulpgauge::lanes {
namespace {

/// What the terms left out, and the steps in doubles, may each cost. Any choice is sound.
constexpr double tolerance = 0x1p-101;

/// Bounds on the two words of q, and on their distance from its true value.
struct Bounds {
  Magnitude high;
  Magnitude low;
  Magnitude error;
};

Bounds after_step(const Bounds& q, const ScalarBall& c, bool is_rough) {
  const Magnitude u = 0x1p-53;
  const Magnitude reach = Series::reach;
  const Magnitude rounded_up = Magnitude(1) + u;
  const Magnitude product = q.high * reach * rounded_up;
  const Magnitude high = (Magnitude(std::abs(c.high)) + product) * rounded_up;
  // What the high word leaves out: its two roundings, c.low, q.high r.low and q.low r.high.
  const Magnitude rest =
      u * (high + product) + Magnitude(std::abs(c.low)) + (u * q.high + q.low) * reach;
  // The last term is q.low r.low.
  const Magnitude inherited = Magnitude(c.radius) + (q.error + u * q.low) * reach;
  if (is_rough) {
    return {high, {}, inherited + rest};
  }
  // The low word adds up that rest with at most four roundings in any term: (1 + u)^4 < 1 + 5 u.
  const Magnitude lost = Magnitude(5) * u * rest;
  return {high, rest + lost, inherited + lost};
}

double error_of(const std::vector<ScalarBall>& coefficients, std::size_t rough_count,
                const Magnitude& tail) {
  Bounds q{.error = tail};
  for (std::size_t k = 0; k < coefficients.size(); ++k) {
    q = after_step(q, coefficients[k], k < rough_count);
  }
  return (q.error + Magnitude(radius_floor)).to_double(); // Far more than underflow can lose.
}

} // namespace

Series::Series(const std::array<int, 4>& signs, Divisors divisors) {
  const PrecisionScope precision(192);
  Interval size = 1; // 1 / d(j + 1), for the next j.
  for (double power = 1; power * static_cast<double>(size) > tolerance; power *= reach) {
    coefficients.insert(coefficients.begin(), ball_around(signs[coefficients.size() % 4] * size));
    size = (divisors == Divisors::factorials ? size : 1) /
           static_cast<double>(coefficients.size() + 1);
  }
  // The divisors never fall, so the rest of the series is at most size / (1 - reach).
  const Magnitude tail = Magnitude::above((size / (1 - reach)).upper());
  const double least = error_of(coefficients, 0, tail);
  rough_count = coefficients.size();
  while ((error = error_of(coefficients, rough_count, tail)) > least + tolerance) {
    --rough_count;
  }
}

} // namespace ulpgauge::lanes
