// With J the Jacobian's midpoint, the new error is J e + d. Here d takes in the radius of the
// centre's image, and the Jacobian's radii times e. By Cauchy and Schwarz, J P J' + diag(d^2) then
// serves as the new P, with n more terms.
//
// P is positive semidefinite, so with s[i] the sum of |J[i][k]| sqrt(P[k][k]), the computed J P J'
// is off by at most about 2 n u s[i] s[j] in each entry. Adding 2 n^2 u s[i]^2 to the diagonal
// makes up for that in every direction.
#include "ulpgauge/reference/iteration/lane_ellipsoid.hpp"

#include "ulpgauge/number/ball.hpp"
#include "ulpgauge/support/compiled_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ulpgauge/reference/iteration/lane_ellipsoid.cpp"
#include <hwy/foreach_target.h>

#include "ulpgauge/reference/vector/words-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace ulpgauge::lanes::HWY_NAMESPACE {

HWY_INLINE Reals low_of(const BallLanes& x, std::size_t lane) {
  return x.low == nullptr ? all(0) : load(x.low + lane);
}

HWY_INLINE Reals radius_of(const BallLanes& x, std::size_t lane) {
  return hn::Abs(load(x.spread + lane)) * all(x.radius_factor);
}

/// One vector of lanes.
void map_vector_at(LaneEllipsoid& set, const LaneStep& step, std::size_t lane) {
  const std::size_t n = set.n;
  const auto size = static_cast<double>(n);
  const auto slot = [&](std::size_t row, std::size_t column) {
    const std::size_t place = (row * n + column) * width;
    return &set.work[place / block_lanes][place % block_lanes];
  };
  const auto shape = [&](std::size_t i, std::size_t j) { return &set.shape[i * n + j][lane]; };
  const auto slope = [&](std::size_t i, std::size_t j) {
    return step.jacobian[i * n + j].high + lane;
  };
  const std::size_t roots = n;
  const std::size_t additions = n + 1;

  Reals fault = all(0);
  for (const BallLanes& x : step.required) {
    fault = fault + nan_if_not_finite(load(x.high + lane) + low_of(x, lane) + radius_of(x, lane));
  }
  for (std::size_t k = 0; k < n; ++k) {
    store(hn::Sqrt(load(shape(k, k))), slot(roots, k));
  }

  // Two more units of s^2 are for the sum on the diagonal. Each term is a square, of a sum with at
  // most n + 4 roundings, and the rest of the count covers the terms of second order in u.
  const Reals slack = all((2 * size * size + 2) * detail::unit_roundoff);
  const Reals inflation = all(bound_above(1, 6 * size + 16));
  for (std::size_t i = 0; i < n; ++i) {
    Reals d = radius_of(step.images[i], lane) + fault;
    Reals s = all(0);
    for (std::size_t k = 0; k < n; ++k) {
      const BallLanes& entry = step.jacobian[i * n + k];
      const Reals doubt = radius_of(entry, lane) + hn::Abs(low_of(entry, lane));
      d = hn::MulAdd(doubt, load(&set.radius[k][lane]), d);
      s = hn::MulAdd(hn::Abs(load(slope(i, k))), load(slot(roots, k)), s);
      Reals product = all(0);
      for (std::size_t j = 0; j < n; ++j) {
        product = hn::MulAdd(load(slope(i, j)), load(shape(j, k)), product);
      }
      store(product, slot(i, k));
    }
    // Slopes that cancel, as in (x + y) - x, must not decide a tie that MPFR's intervals cannot.
    d = hn::IfThenElse(is_zero(d + s), radius_of(step.required[i], lane), d);
    store(hn::MulAdd(s * s, slack, d * d) * inflation, slot(additions, i));
  }

  for (std::size_t i = 0; i < n; ++i) {
    for (std::size_t j = 0; j <= i; ++j) {
      Reals product = all(0);
      for (std::size_t k = 0; k < n; ++k) {
        product = hn::MulAdd(load(slot(i, k)), load(slope(j, k)), product);
      }
      store(product, shape(i, j));
      store(product, shape(j, i));
    }
    const Reals diagonal = load(shape(i, i)) + load(slot(additions, i));
    store(diagonal, shape(i, i));
    const TwoWords centre = two_sum(load(step.images[i].high + lane), low_of(step.images[i], lane));
    const Reals radius = hn::Sqrt(diagonal * all(set.terms)) * all(bound_above(1, 3));
    store(centre.high, &set.high[i][lane]);
    store(centre.low, &set.low[i][lane]);
    store(radius + nan_if_not_finite(radius + centre.low), &set.radius[i][lane]);
  }
}

void map_lanes(LaneEllipsoid& set, const LaneStep& step) {
  for (std::size_t lane = 0; lane < block_lanes; lane += width) {
    map_vector_at(set, step, lane);
  }
}

} // namespace ulpgauge::lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ulpgauge::lanes {

HWY_EXPORT(map_lanes);

LaneEllipsoid::LaneEllipsoid(std::size_t dimension)
    : n(dimension), shape(n * n), high(n), low(n), radius(n), work((n + 2) * n) {}

bool LaneEllipsoid::map(const LaneStep& step) {
  const RangeFlags flags;
  terms += static_cast<double>(n);
  HWY_DYNAMIC_DISPATCH(map_lanes)(*this, step);
  return !flags.are_raised();
}

} // namespace ulpgauge::lanes
#endif
