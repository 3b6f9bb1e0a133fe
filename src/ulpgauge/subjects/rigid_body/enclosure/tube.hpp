// A tube: a centre that is stepped in fixed point, and bounds on how far the exact state is from
// it. The enclosures of RK4's iterates and of the true solution are both tubes.
//
// A step of either kind maps the rate x to F(x), and the attitude q to q times a quaternion P(x).
// The rate's error follows the mean-value theorem, in a LohnerSet. The attitude needs no Jacobian:
// a product of quaternions multiplies norms exactly, so relative errors only add up. q is kept at
// any length, and normalised when it is read.
#pragma once

#include "ulpgauge/reference/iteration/lohner_set.hpp"
#include "ulpgauge/subjects/rigid_body/enclosure/field.hpp"

namespace ulpgauge::trajectory {

/// An enclosure gives up once the attitude is no longer known to this many bits, unless told
/// to give up sooner.
constexpr int fewest_good_bits = 8;

struct Centre {
  Vec4<Fixed> q;
  Vec3<Fixed> x;
};

/// What a step from the centre (q, x) to (q', x') must certify.
struct StepBounds {
  /// Contains the derivative of F everywhere in Tube::rate_box().
  Mat3<Ball> jacobian;
  /// At least |x' - F(x)|.
  Magnitude rate_error;
  /// At least |q' - q P(exact rate)|.
  Magnitude attitude_error;
};

class Tube {
public:
  /// Works some bits past the thread's precision. Requires has_solution(motion), and a time unit
  /// that is not zero.
  Tube(const Motion& motion, const Rational& time_unit, int good_bits);

  [[nodiscard]] const Field& field() const { return field_; }
  [[nodiscard]] const Rational& time_unit() const { return time_unit_; }
  [[nodiscard]] unsigned bits() const { return bits_; }
  [[nodiscard]] Magnitude ulp() const { return {1, -static_cast<long>(bits_)}; }
  [[nodiscard]] const Centre& centre() const { return centre_; }
  /// At least the distance from the centre's rate to the exact one.
  [[nodiscard]] const Magnitude& rate_radius() const { return rate_radius_; }
  /// Contains both of those rates.
  [[nodiscard]] Vec3<Ball> rate_box() const;

  /// Swaps `next` in as the centre. False, and the tube of no further use, if it is now too wide.
  [[nodiscard]] bool advance(Centre& next, const StepBounds& bounds);

  /// Contains the exact state, with q normalised.
  [[nodiscard]] AttitudeState<Interval> state() const;

private:
  void map_rate_errors(const Mat3<Ball>& jacobian, const Magnitude& added);
  void add_attitude_error(const Magnitude& error);
  void keep_attitude_near_one();

  Vec3<Real> starting_rate_;
  Rational time_unit_;
  int good_bits_;
  unsigned bits_;
  Field field_;
  Centre centre_;
  LohnerSet rate_errors_{3};
  Magnitude rate_radius_;
  /// Some positive multiple of the exact q is within this times |centre_.q| of centre_.q.
  Magnitude attitude_radius_;
};

/// The state at time zero, with q normalised.
AttitudeState<Interval> starting_state(const Motion& motion);

/// Every component is `value`.
AttitudeState<Interval> uniform_state(const Interval& value);

} // namespace ulpgauge::trajectory
