// The errors of a rig's binary32 evaluation against the exact value, over a list of poses.
//
// Guaranteed, for those poses: each DoubleInterval encloses the largest error, and each `bound` is
// at least that error by the corrected base alone.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "ulpgauge/number/double_interval.hpp"
#include "ulpgauge/subjects/skeleton/rig/rig.hpp"

namespace ulpgauge::rig {

/// Moves the roots by `offset`, and then multiplies every length by `scale`.
struct Placement {
  float scale = 1;
  Vec3<float> offset{};
};

/// One node's translation, one slot's matrix or one vertex. Each figure is the largest over the
/// poses and the entries.
struct Errors {
  DoubleInterval absolute{0, 0};
  /// Where `absolute` is reached first.
  std::size_t pose = 0;
  /// animsmith's base.
  double base = 0;
  DoubleInterval ulps{0, 0};
  DoubleInterval corrected_ulps{0, 0};
  double bound = 0;
};

struct RigErrors {
  /// These follow Rig::nodes, Rig::skins, and the vertices of each of Rig::instances.
  std::vector<Errors> nodes;
  std::vector<std::vector<Errors>> slots;
  std::vector<std::vector<Errors>> vertices;
};

/// Takes time in proportion to the poses times the nodes, slots and weights. Throws InputError if
/// that is past the limit, or if a local matrix or a placed length overflows.
RigErrors measure_errors(const Rig& rig, std::span<const Pose> poses,
                         const Placement& placement = {});

} // namespace ulpgauge::rig
