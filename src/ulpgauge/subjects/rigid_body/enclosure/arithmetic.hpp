// The two arithmetics of an enclosure. Its centre is in fixed point: sums of products are exact, so
// errors are easy to count, and the small terms of a series take few limbs. Jacobians are in balls.
#pragma once

#include <algorithm>
#include <cstddef>

#include "ulpgauge/kernels/linear.hpp"
#include "ulpgauge/number/ball.hpp"
#include "ulpgauge/number/rational.hpp"

namespace ulpgauge::trajectory {

/// A whole number of ulps of 2^-bits, where `bits` is agreed by its users. Every rounding is toward
/// zero and loses under an ulp, and so under two in the norm of a vector or a quaternion.
using Fixed = mpz_class;

inline Fixed to_fixed(const Rational& x, unsigned bits) {
  return (x.get_num() << bits) / x.get_den();
}

inline void add_product(Fixed& sum, const Fixed& a, const Fixed& b) {
  mpz_addmul(sum.get_mpz_t(), a.get_mpz_t(), b.get_mpz_t());
}

inline void subtract_product(Fixed& sum, const Fixed& a, const Fixed& b) {
  mpz_submul(sum.get_mpz_t(), a.get_mpz_t(), b.get_mpz_t());
}

inline void drop_bits(Fixed& x, unsigned count) {
  mpz_tdiv_q_2exp(x.get_mpz_t(), x.get_mpz_t(), count);
}

template <std::size_t N> void set_zero(Vec<Fixed, N>& v) {
  for (Fixed& component : v) {
    component = 0;
  }
}

/// Adds the quaternion q times (0, x).
inline void add_product(Vec4<Fixed>& sum, const Vec4<Fixed>& q, const Vec3<Fixed>& x) {
  for (std::size_t a = 0; a < 3; ++a) {
    const std::size_t b = (a + 1) % 3;
    const std::size_t c = (a + 2) % 3;
    subtract_product(sum[0], q[1 + a], x[a]);
    add_product(sum[1 + a], q[0], x[a]);
    add_product(sum[1 + a], q[1 + b], x[c]);
    subtract_product(sum[1 + a], q[1 + c], x[b]);
  }
}

/// The least n for which every component is below 2^n ulps.
template <std::size_t N> long bit_length(const Vec<Fixed, N>& v) {
  std::size_t length = 0;
  for (const Fixed& component : v) {
    length = std::max(length, component == 0 ? 0 : mpz_sizeinbase(component.get_mpz_t(), 2));
  }
  return static_cast<long>(length);
}

/// At least the Euclidean norm, and at most four times it.
template <std::size_t N> Magnitude rough_norm(const Vec<Fixed, N>& v, unsigned bits) {
  static_assert(N <= 4);
  const long length = bit_length(v);
  return {length == 0 ? 0.0 : 2.0, length - bits};
}

inline Ball ball_of(const Rational& x) {
  return Ball::around(round_to(x, Format::binary64()).to_double());
}

/// a + factor * b.
inline Vec3<Ball> plus_scaled(const Vec3<Ball>& a, const Ball& factor, const Vec3<Ball>& b) {
  return {a[0] + factor * b[0], a[1] + factor * b[1], a[2] + factor * b[2]};
}

inline Mat3<Ball> plus_scaled(const Mat3<Ball>& a, const Ball& factor, const Mat3<Ball>& b) {
  return {plus_scaled(a[0], factor, b[0]), plus_scaled(a[1], factor, b[1]),
          plus_scaled(a[2], factor, b[2])};
}

constexpr Mat3<Ball> identity_matrix{{{{{1}, {0}, {0}}}, {{{0}, {1}, {0}}}, {{{0}, {0}, {1}}}}};

} // namespace ulpgauge::trajectory
