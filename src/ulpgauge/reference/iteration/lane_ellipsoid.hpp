// The errors of 64 orbits at once: a LohnerSet's ellipsoid, held as its squared frame, in doubles.
// That takes no branch and no factoring, but has the range of doubles and half their digits.
//
// Guaranteed: after k steps, on each lane that is not void, (u'e)^2 <= n k u'Pu for every error e
// and every vector u. So |e[i]| <= sqrt(n k P[i][i]). A state is exact only if the box's image is.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "ulpgauge/reference/vector/lane_machine.hpp"

namespace ulpgauge::lanes {

/// What a step from a box of states has shown.
struct LaneStep {
  /// For each state, the image of the box's centre.
  std::vector<BallLanes> images;
  /// Over the box, row by row.
  std::vector<BallLanes> jacobian;
  /// The step says nothing on a lane where one of these is void. The first are, for each state,
  /// the image of the box.
  std::vector<BallLanes> required;
};

struct LaneEllipsoid {
  /// With no error.
  explicit LaneEllipsoid(std::size_t dimension);

  /// Takes the step. False, and the ellipsoid of no further use, if it left the range of doubles.
  [[nodiscard]] bool map(const LaneStep& step);

  std::size_t n;
  /// n k.
  double terms = 0;
  /// P, row by row.
  std::vector<Lanes> shape;
  /// For each state, once there has been a step: a ball that contains it, as in ball-inl.hpp.
  std::vector<Lanes> high;
  std::vector<Lanes> low;
  std::vector<Lanes> radius;
  /// Room for one vector of each entry of J P, and of two more rows.
  std::vector<Lanes> work;
};

} // namespace ulpgauge::lanes
