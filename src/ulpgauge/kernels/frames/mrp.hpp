// Modified Rodrigues parameters (MRP), with the arithmetic of Basilisk's two routines.
// C(s) turns inertial components into those of the frame whose attitude is s.
//
// Both routines form (1 - s.s)^2, which overflows once norm(s) passes the fourth root of the
// format's largest number; the result is then NaN.
#pragma once

#include <cstddef>

#include "ulpgauge/kernels/linear.hpp"

namespace ulpgauge {

/// C(s) as the force-at-site module forms it.
template <class T> constexpr Mat3<T> site_matrix(const Vec3<T>& s) {
  const auto& [x, y, z] = s;
  const T xx = x * x;
  const T yy = y * y;
  const T zz = z * z;
  const T n = xx + yy + zz;
  const T p = T(1) + n;
  const T m = T(1) - n;
  const T four(4);
  const T eight(8);
  Mat3<T> c{
      {{four * (xx - yy - zz) + m * m, eight * x * y + four * z * m, eight * x * z - four * y * m},
       {eight * x * y - four * z * m, four * (-xx + yy - zz) + m * m, eight * y * z + four * x * m},
       {eight * x * z + four * y * m, eight * y * z - four * x * m,
        four * (-xx - yy + zz) + m * m}}};
  for (Vec3<T>& row : c) {
    for (T& entry : row) {
      entry = entry / p / p;
    }
  }
  return c;
}

/// C(s) as MRP2C forms it.
template <class T> constexpr Mat3<T> mrp_to_dcm(const Vec3<T>& s) {
  const T n = dot(s, s);
  const T p = T(1) + n;
  const T m = T(1) - n;
  const T k = T(1) / (p * p);
  Mat3<T> c{};
  for (std::size_t i = 0; i < 3; ++i) {
    const std::size_t j = (i + 1) % 3;
    const T skew = T(4) * s[(i + 2) % 3] * m;
    c[i][i] = k * (T(4) * (T(2) * s[i] * s[i] - n) + m * m);
    c[i][j] = k * (T(8) * s[i] * s[j] + skew);
    c[j][i] = k * (T(8) * s[j] * s[i] - skew);
  }
  return c;
}

/// C(s) f. The error is a few eps * norm(f). It has no bound in ulps of the result, nor of a row's
/// |C| |f|, because an entry of C can cancel to nothing and keep its absolute error.
template <class T> constexpr Vec3<T> force_at_site(const Vec3<T>& s, const Vec3<T>& f) {
  const Mat3<T> c = site_matrix(s);
  // The last row associates to the right, as Eigen's vectorised product does in Basilisk.
  return {dot(c[0], f), dot(c[1], f), c[2][0] * f[0] + (c[2][1] * f[1] + c[2][2] * f[2])};
}

} // namespace ulpgauge
