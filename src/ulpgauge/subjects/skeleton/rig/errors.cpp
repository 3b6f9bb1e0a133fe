#include "ulpgauge/subjects/skeleton/rig/errors.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include <fmt/core.h>

#include "ulpgauge/kernels/transforms/skinning.hpp"
#include "ulpgauge/number/double_interval.hpp"
#include "ulpgauge/subjects/skeleton/chain/drift.hpp"
#include "ulpgauge/subjects/skeleton/chain/exact_matrix.hpp"
#include "ulpgauge/support/error.hpp"

namespace ulpgauge::rig {
namespace {

using chain::Deviation;
using chain::Drift;

constexpr double most_steps = 2e10;
constexpr int top_precision = 16384;

void raise(DoubleInterval& worst, const DoubleInterval& more) {
  worst = {std::max(worst.lo, more.lo), std::max(worst.hi, more.hi)};
}

DoubleInterval error_of(float computed, const Deviation& deviation) {
  return std::isfinite(computed) ? deviation.magnitude() : DoubleInterval{infinity, infinity};
}

DoubleInterval in_ulps(const DoubleInterval& error, double base) {
  if (error.hi == 0 || error.lo == infinity) {
    return error;
  }
  if (!std::isfinite(base)) {
    return {0, infinity};
  }
  const double per_ulp = 1 / (Constants<float>::eps() * base);
  return {error.lo == 0 ? 0 : error.lo * per_ulp * (1 - 0x1p-50),
          error.hi * per_ulp * (1 + 0x1p-50)};
}

void record(Errors& errors, std::size_t pose, const DoubleInterval& error, double base,
            double corrected) {
  if (error.lo > errors.absolute.lo) {
    errors.pose = pose;
  }
  errors.base = std::max(errors.base, base);
  raise(errors.absolute, error);
  raise(errors.ulps, in_ulps(error, base));
  raise(errors.corrected_ulps, in_ulps(error, corrected));
  const bool is_covered = error.lo < infinity && std::isfinite(corrected);
  errors.bound =
      is_covered ? std::max(errors.bound, chain_error_bound<float>(corrected)) : infinity;
}

/// The largest error in the columns from `first` on.
DoubleInterval matrix_error(const Mat4<float>& computed, const Drift& drift, std::size_t first) {
  DoubleInterval worst{0, 0};
  for (std::size_t r = 0; r < 3; ++r) {
    for (std::size_t c = first; c < 4; ++c) {
      raise(worst, error_of(computed[r][c], drift.at(r, c)));
    }
  }
  return worst;
}

Drift drift_between(const chain::ExactMatrix& exact, const Mat4<float>& computed) {
  Drift drift;
  for (std::size_t r = 0; r < 3; ++r) {
    for (std::size_t c = 0; c < 4; ++c) {
      const Interval difference = exact.at(r, c) - chain::enclosure_of(computed[r][c]);
      const double centre = difference.lower().to_double();
      // As in extend_drift, nothing is left small enough to underflow later.
      drift.centre[r][c] = std::abs(centre) < 0x1p-500 ? 0 : centre;
      const Interval rest = difference - chain::enclosure_of(drift.centre[r][c]);
      double radius = rest.is_bounded() ? rest.magnitude().to_double(MPFR_RNDU) : infinity;
      radius = radius == 0 ? 0 : std::max(radius, 0x1p-500);
      // Twice the largest entry is above a row's 2-norm.
      double& total = c == 3 ? drift.translation_radius : drift.linear_radius;
      total = std::max(total, 2 * radius);
    }
  }
  return drift;
}

class ErrorAccumulator {
public:
  ErrorAccumulator(const Rig& rig, const Placement& placement)
      : rig_(rig), placement_(placement), locals_(rig.nodes.size()), joints_(rig.nodes.size()),
        drifts_(rig.nodes.size()), slots_(rig.skins.size()) {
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
    for (int bits = 256; bits <= top_precision && !is_tight(); bits *= 4) {
      refine(bits);
    }
    for (std::size_t n = 0; n < joints_.size(); ++n) {
      record(result_.nodes[n], number, matrix_error(joints_[n].world, drifts_[n], 3),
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
    Drift drift;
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
      locals_[n] = placed(local, "local", n);
      joints_[n] =
          parent ? pose_child(joints_[*parent], locals_[n]) : PosedJoint<float>{locals_[n]};
      drifts_[n] = parent ? chain::extend_drift(drifts_[*parent], joints_[*parent].world,
                                                locals_[n], joints_[n].world)
                          : Drift();
    }
  }

  /// The quick radius outgrows the error only on deep chains of uneven scales.
  [[nodiscard]] bool is_tight() const {
    for (std::size_t n = 0; n < joints_.size(); ++n) {
      const DoubleInterval error = matrix_error(joints_[n].world, drifts_[n], 3);
      if (error.lo < error.hi * (1 - 0x1p-24) && error.hi > joints_[n].chain_base * 0x1p-60) {
        return false;
      }
    }
    return true;
  }

  void refine(int bits) {
    const PrecisionScope rung(bits);
    std::vector<std::size_t> last_child(joints_.size());
    for (std::size_t n = 0; n < joints_.size(); ++n) {
      last_child[rig_.nodes[n].parent.value_or(n)] = n;
    }
    // These are large, so each is kept only until its last child has been done.
    std::map<std::size_t, chain::ExactMatrix> worlds;
    for (std::size_t n = 0; n < joints_.size(); ++n) {
      const auto& parent = rig_.nodes[n].parent;
      const Mat4<Interval> local = chain::enclosure_of(locals_[n]);
      chain::ExactMatrix world =
          parent ? worlds.at(*parent).times(local) : chain::ExactMatrix(local);
      drifts_[n] = drift_between(world, joints_[n].world);
      if (parent && last_child[*parent] == n) {
        worlds.erase(*parent);
      }
      if (last_child[n] > n) {
        worlds.emplace(n, std::move(world));
      }
    }
  }

  void add_slots(std::size_t skin, std::size_t pose) {
    slots_[skin].clear();
    for (const Slot& slot : rig_.skins[skin]) {
      const PosedJoint<float>& joint = joints_[slot.joint];
      const Mat4<float> bind = placed(slot.inverse_bind, "inverse bind", slot.joint);
      const PosedSlot<float> posed = pose_slot(joint, bind);
      const Drift drift = chain::extend_drift(drifts_[slot.joint], joint.world, bind, posed.matrix);
      record(result_.slots[skin][slots_[skin].size()], pose, matrix_error(posed.matrix, drift, 0),
             posed.base, posed.corrected_base());
      slots_[skin].push_back({posed, drift});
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
      chain::VertexDrift exact(position);
      for (const Influence& influence : vertex.influences) {
        const TrackedSlot& slot = slots[influence.slot];
        computed.add(slot.posed, influence.weight);
        exact.add(slot.posed.matrix, slot.drift, influence.weight);
      }
      DoubleInterval error{0, 0};
      for (std::size_t r = 0; r < 3; ++r) {
        raise(error, error_of(computed.position()[r], exact.against(computed.position(), r)));
      }
      record(*errors++, pose, error, computed.base(), computed.corrected_base());
    }
  }

  const Rig& rig_;
  Placement placement_;
  std::vector<Mat4<float>> locals_;
  std::vector<PosedJoint<float>> joints_;
  std::vector<Drift> drifts_;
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
