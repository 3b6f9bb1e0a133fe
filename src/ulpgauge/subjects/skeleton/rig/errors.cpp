#include "ulpgauge/subjects/skeleton/rig/errors.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "ulpgauge/kernels/transforms/skinning.hpp"
#include "ulpgauge/measure/error_measure.hpp"
#include "ulpgauge/reference/ladder.hpp"
#include "ulpgauge/subjects/skeleton/chain/references.hpp"
#include "ulpgauge/support/error.hpp"

namespace ulpgauge::rig {
namespace {

using chain::MatrixError;

constexpr double most_steps = 2e10;

DoubleInterval error_of(float computed, const Ball& difference) {
  return std::isfinite(computed) ? difference.absolute_values()
                                 : DoubleInterval{infinity, infinity};
}

/// A base that has overflowed could be anything.
inline DoubleInterval in_ulps(const DoubleInterval& error, double base) {
  const double unit = Constants<float>::eps() * base;
  return error_in_units(error, std::isfinite(unit) ? DoubleInterval{unit, unit}
                                                   : DoubleInterval{0, infinity});
}

void record(Errors& errors, std::size_t pose, const DoubleInterval& error, double base,
            double corrected) {
  if (error.lo > errors.absolute.lo) {
    errors.pose = pose;
  }
  errors.base = std::max(errors.base, base);
  errors.absolute = max(errors.absolute, error);
  errors.ulps = max(errors.ulps, in_ulps(error, base));
  errors.corrected_ulps = max(errors.corrected_ulps, in_ulps(error, corrected));
  const bool is_covered = error.lo < infinity && std::isfinite(corrected);
  errors.bound =
      is_covered ? std::max(errors.bound, chain_error_bound<float>(corrected)) : infinity;
}

/// The largest error in the columns from `first` on.
DoubleInterval largest_error(const Mat4<float>& computed, const MatrixError& error,
                             std::size_t first) {
  DoubleInterval worst{0, 0};
  for (std::size_t r = 0; r < 3; ++r) {
    for (std::size_t c = first; c < 4; ++c) {
      worst = max(worst, error_of(computed[r][c], error.at(r, c)));
    }
  }
  return worst;
}

class ErrorAccumulator {
public:
  ErrorAccumulator(const Rig& rig, const Placement& placement)
      : rig_(rig), placement_(placement), links_(rig.nodes.size()), joints_(rig.nodes.size()),
        world_errors_(rig.nodes.size()), slots_(rig.skins.size()) {
    result_.nodes.resize(rig.nodes.size());
    for (const std::vector<Slot>& skin : rig.skins) {
      result_.slots.emplace_back(skin.size());
    }
    for (const Instance& instance : rig.instances) {
      result_.vertices.emplace_back(rig.meshes[instance.mesh].size());
    }
  }

  void add(const Pose& pose, std::size_t number) {
    pose_nodes(pose);
    for (Ladder ladder{.first = 256, .factor = 4}; !is_tight() && ladder.climb();) {
      refine(ladder.bits);
    }
    for (std::size_t n = 0; n < joints_.size(); ++n) {
      record(result_.nodes[n], number, largest_error(joints_[n].world, world_errors_[n], 3),
             joints_[n].chain_base, joints_[n].corrected.translation);
    }
    for (std::size_t skin = 0; skin < slots_.size(); ++skin) {
      add_slots(skin, number);
    }
    for (std::size_t instance = 0; instance < rig_.instances.size(); ++instance) {
      add_vertices(instance, number);
    }
  }

  RigErrors take() { return std::move(result_); }

private:
  struct TrackedSlot {
    PosedSlot<float> posed;
    MatrixError error;
  };

  [[nodiscard]] Mat4<float> placed(const Mat4<float>& m, std::string_view what,
                                   std::size_t node) const {
    const Mat4<float> scaled = scale_translation(m, placement_.scale);
    if (!chain::all_finite(scaled)) {
      throw InputError(
          fmt::format("the {} matrix of node {} overflows binary32", what, rig_.nodes[node].index));
    }
    return scaled;
  }

  void pose_nodes(const Pose& pose) {
    for (std::size_t n = 0; n < joints_.size(); ++n) {
      const auto& parent = rig_.nodes[n].parent;
      Mat4<float> local = local_matrix(rig_, n, pose);
      for (std::size_t r = 0; r < 3 && !parent; ++r) {
        local[r][3] += placement_.offset[r];
      }
      local = placed(local, "local", n);
      links_[n] = {parent.value_or(0), rig_.nodes[n].depth, local};
      joints_[n] = parent ? pose_child(joints_[*parent], local) : PosedJoint<float>{local};
      world_errors_[n] =
          parent ? chain::error_of_product(world_errors_[*parent], joints_[*parent].world, local,
                                           joints_[n].world)
                 : MatrixError();
    }
  }

  /// Whether each node's error is known to 24 bits, or is negligible. MatrixError's radius
  /// outgrows the error only on deep chains of uneven scales.
  [[nodiscard]] bool is_tight() const {
    for (std::size_t n = 0; n < joints_.size(); ++n) {
      const DoubleInterval error = largest_error(joints_[n].world, world_errors_[n], 3);
      if (error.lo < error.hi * (1 - 0x1p-24) && error.hi > joints_[n].chain_base * 0x1p-60) {
        return false;
      }
    }
    return true;
  }

  void refine(int bits) {
    const PrecisionScope rung(bits);
    chain::visit_exact_worlds(links_, [&](std::size_t n, const chain::ExactMatrix& world) {
      world_errors_[n] = chain::error_against(world, joints_[n].world);
    });
  }

  void add_slots(std::size_t skin, std::size_t pose) {
    slots_[skin].clear();
    for (const Slot& slot : rig_.skins[skin]) {
      const PosedJoint<float>& joint = joints_[slot.joint];
      const Mat4<float> bind = placed(slot.inverse_bind, "inverse bind", slot.joint);
      const PosedSlot<float> posed = pose_slot(joint, bind);
      const MatrixError error =
          chain::error_of_product(world_errors_[slot.joint], joint.world, bind, posed.matrix);
      record(result_.slots[skin][slots_[skin].size()], pose, largest_error(posed.matrix, error, 0),
             posed.base, posed.corrected_base());
      slots_[skin].push_back({posed, error});
    }
  }

  void add_vertices(std::size_t instance, std::size_t pose) {
    const std::vector<TrackedSlot>& slots = slots_[rig_.instances[instance].skin];
    auto errors = result_.vertices[instance].begin();
    for (const Vertex& vertex : rig_.meshes[rig_.instances[instance].mesh]) {
      const float scale = placement_.scale;
      const Vec3<float> position{vertex.position[0] * scale, vertex.position[1] * scale,
                                 vertex.position[2] * scale};
      SkinnedVertex<float> computed(position);
      chain::VertexError exact(position);
      for (const Influence& influence : vertex.influences) {
        const TrackedSlot& slot = slots[influence.slot];
        computed.add(slot.posed, influence.weight);
        exact.add(slot.posed.matrix, slot.error, influence.weight);
      }
      DoubleInterval error{0, 0};
#pragma GCC unroll 3
      for (std::size_t r = 0; r < 3; ++r) {
        const float coordinate = computed.position()[r];
        error = max(error, error_of(coordinate, exact.against(coordinate, r)));
      }
      record(*errors++, pose, error, computed.base(), computed.corrected_base());
    }
  }

  const Rig& rig_;
  Placement placement_;
  std::vector<chain::Link<float>> links_;
  std::vector<PosedJoint<float>> joints_;
  std::vector<MatrixError> world_errors_;
  std::vector<std::vector<TrackedSlot>> slots_;
  RigErrors result_;
};

void check_size(const Rig& rig, std::size_t poses) {
  constexpr std::size_t most_vertices = 1U << 24U;
  std::size_t vertices = 0;
  for (const Instance& instance : rig.instances) {
    vertices += rig.meshes[instance.mesh].size();
  }
  if (vertices > most_vertices) {
    throw InputError(
        fmt::format("{} skinned vertices are more than the limit of {}", vertices, most_vertices));
  }
  std::size_t matrices = rig.nodes.size();
  for (const std::vector<Slot>& skin : rig.skins) {
    matrices += skin.size();
  }
  // A matrix costs about as much as eight vertices.
  if (static_cast<double>(poses) * static_cast<double>(8 * matrices + vertices) > most_steps) {
    throw InputError(fmt::format("{} poses of {} matrices and {} vertices are past the limit on "
                                 "work; choose one clip with --clip, or use --rest",
                                 poses, matrices, vertices));
  }
}

} // namespace

RigErrors measure_errors(const Rig& rig, std::span<const Pose> poses, const Placement& placement) {
  check_size(rig, poses.size());
  ErrorAccumulator errors(rig, placement);
  for (std::size_t number = 0; number < poses.size(); ++number) {
    errors.add(poses[number], number);
  }
  return errors.take();
}

} // namespace ulpgauge::rig
