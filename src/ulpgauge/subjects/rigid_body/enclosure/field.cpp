#include "ulpgauge/subjects/rigid_body/enclosure/field.hpp"

#include <algorithm>
#include <optional>
#include <utility>

namespace ulpgauge::trajectory {
namespace {

constexpr Vec<std::pair<std::size_t, std::size_t>, 6> factors{
    {{0, 0}, {1, 1}, {2, 2}, {0, 1}, {0, 2}, {1, 2}}};

Vec3<Rational> exactly(const Vec3<Real>& v) {
  return {to_rational(v[0]), to_rational(v[1]), to_rational(v[2])};
}

Mat3<Rational> exactly(const Mat3<Real>& m) {
  return {exactly(m[0]), exactly(m[1]), exactly(m[2])};
}

/// The exact coefficients of f: the constant, and then one vector for each monomial.
struct Polynomial {
  Vec3<Rational> constant;
  Vec<Vec3<Rational>, 6> quadratic;
};

Polynomial euler_polynomial(const Motion& motion, const Rational& time_unit) {
  const Mat3<Rational> inertia = exactly(motion.inertia);
  const Vec3<Rational> torque = exactly(motion.torque);
  const Vec3<Rational> w = exactly(motion.start.w);
  // An equilibrium also solves x' = 0, which does not amplify errors as an unstable one would.
  if (cross(w, multiply(inertia, w)) == torque) {
    return {};
  }
  Polynomial f{.constant = solve(inertia, torque)};
  for (Rational& component : f.constant) {
    component *= time_unit * time_unit;
  }
  const auto term = [&](std::size_t a, std::size_t b) {
    Vec3<Rational> axis;
    axis[a] = 1;
    return solve(inertia, cross(column(inertia, b), axis));
  };
  for (std::size_t m = 0; m < factors.size(); ++m) {
    const auto [a, b] = factors[m];
    f.quadratic[m] = term(a, b);
    const Vec3<Rational> mirrored = a == b ? Vec3<Rational>{} : term(b, a);
    for (std::size_t i = 0; i < 3; ++i) {
      f.quadratic[m][i] += mirrored[i];
    }
  }
  return f;
}

/// The Frobenius norm of Q, whose entries are half those of the Hessians.
double frobenius_bound(const Vec3<Mat3<Ball>>& hessians) {
  Vec3<Ball> norms;
  for (std::size_t i = 0; i < 3; ++i) {
    const auto& [first, second, third] = hessians[i];
    norms[i] = {norm_bound({{{norm_bound(first)}, {norm_bound(second)}, {norm_bound(third)}}})};
  }
  return norm_bound(norms) / 2;
}

} // namespace

bool has_solution(const Motion& motion) {
  const auto finite = [](const std::vector<Real>& numbers) {
    return std::all_of(numbers.begin(), numbers.end(), [](const Real& x) { return x.is_finite(); });
  };
  return finite(flatten(motion.inertia)) && finite(flatten(motion.start)) &&
         finite(flatten(motion.torque)) && determinant(exactly(motion.inertia)) != 0;
}

long scale_exponent(const Motion& motion, const Rational& time_unit, long acceleration_degree) {
  std::optional<long> largest;
  const auto include = [&](const Rational& x, long degree) {
    if (x != 0) {
      const long exponent = enclose(x).lower().binade() / degree;
      largest = std::max(exponent, largest.value_or(exponent));
    }
  };
  const Vec3<Rational> acceleration = solve(exactly(motion.inertia), exactly(motion.torque));
  for (std::size_t k = 0; k < 3; ++k) {
    include(to_rational(motion.start.w[k]) * time_unit, 1);
    include(acceleration[k] * time_unit * time_unit, acceleration_degree);
  }
  return largest.value_or(0);
}

Field::Field(const Motion& motion, const Rational& time_unit, unsigned bits) : bits_(bits) {
  const Polynomial f = euler_polynomial(motion, time_unit);
  for (std::size_t i = 0; i < 3; ++i) {
    constant_[i] = to_fixed(f.constant[i], bits);
    acceleration_[i] = ball_of(f.constant[i]);
    steady_[i] = f.constant[i] == 0;
    for (std::size_t m = 0; m < factors.size(); ++m) {
      const auto [a, b] = factors[m];
      const Rational& coefficient = f.quadratic[m][i];
      coefficients_[i][m] = to_fixed(coefficient, bits);
      hessians_[i][a][b] = hessians_[i][b][a] = ball_of(coefficient * (a == b ? 2 : 1));
      used_[m] = used_[m] || coefficient != 0;
      steady_[i] = steady_[i] && coefficient == 0;
    }
  }
  quadratic_bound_ = max(frobenius_bound(hessians_), 0.5);
}

Mat3<Ball> Field::derivative(const Vec3<Ball>& x) const {
  return {multiply(hessians_[0], x), multiply(hessians_[1], x), multiply(hessians_[2], x)};
}

void Field::add_monomials(Monomials& sums, const Vec3<Fixed>& x, const Vec3<Fixed>& y) const {
  for (std::size_t m = 0; m < factors.size(); ++m) {
    if (used_[m]) {
      add_product(sums[m], x[factors[m].first], y[factors[m].second]);
    }
  }
}

void Field::evaluate(Monomials& sums, bool accelerated, Vec3<Fixed>& result) const {
  set_zero(result);
  for (std::size_t m = 0; m < factors.size(); ++m) {
    if (used_[m]) {
      drop_bits(sums[m], bits_);
      for (std::size_t i = 0; i < 3; ++i) {
        add_product(result[i], coefficients_[i][m], sums[m]);
      }
      sums[m] = 0;
    }
  }
  for (std::size_t i = 0; i < 3; ++i) {
    drop_bits(result[i], bits_);
    if (accelerated) {
      result[i] += constant_[i];
    }
  }
}

// An ulp of each monomial meets the 18 coefficients, whose sizes sum to at most 6 K. In each of
// the three components, an ulp of each coefficient meets monomials that sum to at most 2 size^2,
// and the constant and the last rounding add an ulp each.
Magnitude Field::evaluation_error(const Magnitude& size) const {
  return Magnitude(6) * quadratic_bound_ + size * size * 4 + 4;
}

} // namespace ulpgauge::trajectory
