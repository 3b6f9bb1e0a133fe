// Euler's equation as a polynomial: x' = f(x) = a + Q(x, x), with Q bilinear and symmetric.
//
// Time is counted in a unit of the caller's choice, and x is the rate in radians per that unit.
// The coefficients are found in exact rationals, so an ill-conditioned tensor costs no accuracy.
#pragma once

#include <cstddef>

#include "ulpgauge/subjects/rigid_body/enclosure/arithmetic.hpp"
#include "ulpgauge/subjects/rigid_body/scenario.hpp"

namespace ulpgauge::trajectory {

/// Whether every number is finite and the tensor is not singular. All below requires it.
bool has_solution(const Motion& motion);

/// An e for which the starting rate and acceleration, in `time_unit`, have no component above
/// about 2^e and 2^(e * acceleration_degree), and one that is near it. 0 if both are zero.
long scale_exponent(const Motion& motion, const Rational& time_unit, long acceleration_degree);

class Field {
public:
  /// The products x[a] * x[b] with a <= b, or sums of them, in ulps squared.
  using Monomials = Vec<Fixed, 6>;

  Field(const Motion& motion, const Rational& time_unit, unsigned bits);

  /// A K of at least 1/2 with |Q(x, y)| <= K |x| |y| in the Euclidean norm.
  [[nodiscard]] double quadratic_bound() const { return quadratic_bound_; }
  [[nodiscard]] const Vec3<Ball>& acceleration() const { return acceleration_; }
  /// Whether this component of the rate never changes.
  [[nodiscard]] bool is_steady(std::size_t component) const { return steady_[component]; }

  /// The matrix of y -> 2 Q(x, y), which is the derivative of f at x.
  [[nodiscard]] Mat3<Ball> derivative(const Vec3<Ball>& x) const;

  /// Adds x[a] * y[b] to each monomial that f uses.
  void add_monomials(Monomials& sums, const Vec3<Fixed>& x, const Vec3<Fixed>& y) const;
  /// Sets `result` to Q of the monomials, plus a if `accelerated`, and the monomials to zero.
  void evaluate(Monomials& sums, bool accelerated, Vec3<Fixed>& result) const;
  /// Bounds the norm of that result's error, in ulps, where the monomials are those of one x, or
  /// of a term of the square of a series, and `size` bounds |x| or the sum of the series' norms.
  [[nodiscard]] Magnitude evaluation_error(const Magnitude& size) const;

private:
  unsigned bits_;
  Vec3<Fixed> constant_;
  Vec3<Monomials> coefficients_;
  Vec<bool, 6> used_{};
  Vec3<bool> steady_{};
  Vec3<Ball> acceleration_;
  /// The Hessian of each component of f.
  Vec3<Mat3<Ball>> hessians_;
  double quadratic_bound_ = 0;
};

} // namespace ulpgauge::trajectory
