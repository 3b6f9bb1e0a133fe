// Poses of a rig.
#include <algorithm>

#include "ulpgauge/kernels/transforms/skinning.hpp"
#include "ulpgauge/model/convert.hpp"
#include "ulpgauge/subjects/skeleton/rig/rig.hpp"

namespace ulpgauge::rig {
namespace {

using Value = Vec4<double>;

Value mix(double s, const Value& a, double t, const Value& b) {
  return {s * a[0] + t * b[0], s * a[1] + t * b[1], s * a[2] + t * b[2], s * a[3] + t * b[3]};
}

/// An exactly zero quaternion means the identity.
Value unit(const Value& q) {
  const double length = norm(q);
  return length == 0 ? Value{0, 0, 0, 1}
                     : Value{q[0] / length, q[1] / length, q[2] / length, q[3] / length};
}

/// The middle of an arc is the normalised sum of its ends, so halving needs no sine. Once the arc
/// is below 2^-10 radians, a chord is within 2^-35 of it.
Value slerp(const Value& from, const Value& to, double fraction) {
  Value a = unit(from);
  Value b = unit(to);
  if (dot(a, b) < 0) {
    b = mix(0, a, -1, b);
  }
  while (dot(a, b) < 1 - 0x1p-21) {
    const bool is_early = fraction < 0.5;
    (is_early ? b : a) = unit(mix(1, a, 1, b));
    fraction = 2 * fraction - (is_early ? 0 : 1);
  }
  return unit(mix(1 - fraction, a, fraction, b));
}

Value between_keys(const Channel& channel, std::size_t key, double time) {
  const double span = widen(channel.times[key + 1]) - channel.times[key];
  const double t = (time - channel.times[key]) / span;
  const auto value = [&](std::size_t index) { return widen(channel.values[index]); };
  const bool is_rotation = channel.property == Property::rotation;
  if (channel.interpolation == Interpolation::linear) {
    return is_rotation ? slerp(value(key), value(key + 1), t)
                       : mix(1 - t, value(key), t, value(key + 1));
  }
  const double arrived = t * t * (3 - 2 * t);
  const Value hermite =
      mix(1, mix(1 - arrived, value(3 * key + 1), arrived, value(3 * key + 4)), span * t * (1 - t),
          mix(1 - t, value(3 * key + 2), -t, value(3 * key + 3)));
  return is_rotation ? unit(hermite) : hermite;
}

} // namespace

std::vector<Pose> poses_of(const Rig& rig) {
  std::vector<Pose> poses(1);
  for (std::size_t clip = 0; clip < rig.clips.size(); ++clip) {
    std::vector<double> keys;
    for (const Channel& channel : rig.clips[clip].channels) {
      keys.insert(keys.end(), channel.times.begin(), channel.times.end());
    }
    std::sort(keys.begin(), keys.end());
    keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
    for (std::size_t k = 0; k < keys.size(); ++k) {
      if (k > 0) {
        poses.push_back({clip, (keys[k - 1] + keys[k]) / 2});
      }
      poses.push_back({clip, keys[k]});
    }
  }
  return poses;
}

Vec4<float> sample_channel(const Channel& channel, double time) {
  const auto& times = channel.times;
  const auto next = std::upper_bound(times.begin(), times.end(), time);
  const auto key = static_cast<std::size_t>(std::max(next - times.begin() - 1, std::ptrdiff_t{0}));
  if (next == times.end() || time <= times[key] || channel.interpolation == Interpolation::step) {
    return channel.values[channel.interpolation == Interpolation::cubic_spline ? 3 * key + 1 : key];
  }
  return convert<float>(between_keys(channel, key, time));
}

Mat4<float> local_matrix(const Rig& rig, std::size_t node, const Pose& pose) {
  if (rig.nodes[node].matrix) {
    return *rig.nodes[node].matrix;
  }
  auto properties = rig.nodes[node].properties;
  if (pose.clip) {
    const std::vector<Channel>& channels = rig.clips[*pose.clip].channels;
    auto channel = std::partition_point(channels.begin(), channels.end(),
                                        [&](const Channel& other) { return other.node < node; });
    for (; channel != channels.end() && channel->node == node; ++channel) {
      properties[static_cast<std::size_t>(channel->property)] = sample_channel(*channel, pose.time);
    }
  }
  const auto& [translation, rotation, scale] = properties;
  return compose_transform<float>({translation[0], translation[1], translation[2]}, rotation,
                                  {scale[0], scale[1], scale[2]});
}

std::string clip_name(const Rig& rig, const Pose& pose) {
  if (!pose.clip) {
    return "rest";
  }
  const std::string& name = rig.clips[*pose.clip].name;
  return name.empty() ? '#' + std::to_string(*pose.clip) : name;
}

} // namespace ulpgauge::rig
