#include "ulpgauge/subjects/rigid_body/enclosure/tube.hpp"

#include <algorithm>
#include <utility>

namespace ulpgauge::trajectory {
namespace {

/// About what a long run loses. With the first rung's 128 bits, it still fits three limbs.
constexpr long guard_bits = 48;

/// Fixed point has no exponent, so a small rate needs its leading zeros too.
unsigned working_bits(const Motion& motion, const Rational& time_unit) {
  const long leading_zeros = std::max(0L, -scale_exponent(motion, time_unit, 1));
  return static_cast<unsigned>(PrecisionScope::current() + guard_bits + leading_zeros);
}

Centre starting_centre(const Motion& motion, const Rational& time_unit, unsigned bits) {
  Centre centre;
  const std::vector<Real> q = flatten(motion.start.q);
  const Real largest = std::max({abs(q[0]), abs(q[1]), abs(q[2]), abs(q[3])});
  if (largest.is_zero()) {
    centre.q[0] = to_fixed(1, bits);
  } else {
    for (std::size_t k = 0; k < 4; ++k) {
      centre.q[k] = to_fixed(to_rational(q[k]) / to_rational(largest), bits);
    }
  }
  for (std::size_t k = 0; k < 3; ++k) {
    centre.x[k] = to_fixed(to_rational(motion.start.w[k]) * time_unit, bits);
  }
  return centre;
}

Interval value_of(const Fixed& x, unsigned bits) { return enclose(Rational(x) >> bits); }

} // namespace

Tube::Tube(const Motion& motion, const Rational& time_unit, int good_bits)
    : starting_rate_(motion.start.w), time_unit_(time_unit), good_bits_(good_bits),
      bits_(working_bits(motion, time_unit)), field_(motion, time_unit, bits_),
      centre_(starting_centre(motion, time_unit, bits_)), attitude_radius_(ulp() * 2) {
  map_rate_errors(identity_matrix, ulp() * 2);
}

Vec3<Ball> Tube::rate_box() const {
  const double radius = rate_radius_.to_double();
  Vec3<Ball> box;
  for (std::size_t k = 0; k < 3; ++k) {
    long exponent = 0;
    const double fraction = mpz_get_d_2exp(&exponent, centre_.x[k].get_mpz_t());
    box[k] = Ball::around(std::ldexp(fraction, static_cast<int>(exponent - bits_))).widened(radius);
  }
  return box;
}

bool Tube::advance(Centre& next, const StepBounds& bounds) {
  std::swap(centre_, next);
  map_rate_errors(bounds.jacobian, bounds.rate_error);
  if (bit_length(centre_.q) == 0) {
    return false;
  }
  add_attitude_error(bounds.attitude_error);
  keep_attitude_near_one();
  return (attitude_radius_ + rate_radius_).at_most(1, -good_bits_);
}

void Tube::map_rate_errors(const Mat3<Ball>& jacobian, const Magnitude& added) {
  Vec<ScaledBall, 9> slopes;
  for (std::size_t k = 0; k < slopes.size(); ++k) {
    slopes[k] = jacobian[k / 3][k % 3];
  }
  const ScaledBall error(added.plus_or_minus());
  const ScaledBall any = ScaledBall::any();
  rate_errors_.map(slopes, std::array{error, error, error}, std::array{any, any, any});
  rate_radius_ = (rate_errors_.hull(0) + rate_errors_.hull(1) + rate_errors_.hull(2)).magnitude();
}

// The new centre q' is within `error` of q P. A relative error e of q becomes one of at most
// e |q| |P| + error <= e (|q'| + error) + error, and e is below 1.
void Tube::add_attitude_error(const Magnitude& error) {
  const Magnitude twice_inverse_norm(2, static_cast<long>(bits_) + 1 - bit_length(centre_.q));
  attitude_radius_ = attitude_radius_ + error * twice_inverse_norm;
}

void Tube::keep_attitude_near_one() {
  const long excess = bit_length(centre_.q) - bits_;
  if (excess < -1) {
    for (Fixed& component : centre_.q) {
      component <<= static_cast<unsigned>(-excess);
    }
  } else if (excess > 1) {
    for (Fixed& component : centre_.q) {
      drop_bits(component, static_cast<unsigned>(excess));
    }
    add_attitude_error(ulp() * 2);
  }
}

AttitudeState<Interval> Tube::state() const {
  const auto part = [&](std::size_t k) { return value_of(centre_.q[k], bits_); };
  const auto [w, x, y, z] = normalise(Quaternion<Interval>{part(0), part(1), part(2), part(3)});
  // Normalising at most doubles a relative error.
  const Interval slack = (attitude_radius_ * 2).plus_or_minus();
  AttitudeState<Interval> state{{w + slack, x + slack, y + slack, z + slack}, {}};
  for (std::size_t k = 0; k < 3; ++k) {
    state.w[k] =
        field_.is_steady(k)
            ? Interval(starting_rate_[k])
            : (value_of(centre_.x[k], bits_) + rate_radius_.plus_or_minus()) / enclose(time_unit_);
  }
  return state;
}

AttitudeState<Interval> starting_state(const Motion& motion) {
  const AttitudeState<Interval> start = convert<Interval>(motion.start);
  return make_state(start.q, start.w);
}

AttitudeState<Interval> uniform_state(const Interval& value) {
  return {{value, value, value, value}, {value, value, value}};
}

} // namespace ulpgauge::trajectory
