// Poses of a rig. Sampling uses only + - * / and sqrt, so every machine gets the same bits.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "ulpgauge/subjects/skeleton/rig/rig.hpp"

namespace ulpgauge::rig {

struct Pose {
  /// Empty for the rest pose.
  std::optional<std::size_t> clip;
  double time = 0;
};

/// The rest pose, and then each clip at every key and halfway between neighbouring keys.
std::vector<Pose> poses_of(const Rig& rig);

/// The channel's value as glTF defines it, worked out in binary64 and rounded once.
Vec4<float> sample_channel(const Channel& channel, double time);

/// Formed in binary32. It is not finite if that overflows.
Mat4<float> local_matrix(const Rig& rig, std::size_t node, const Pose& pose);

/// The clip's name, or "#2" if it has none, or "rest". Not yet made safe to print.
std::string clip_name(const Rig& rig, const Pose& pose);

} // namespace ulpgauge::rig
