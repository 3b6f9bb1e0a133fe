// A rig: what a glTF model holds that bears on its transforms. Every number is finite, every
// matrix is affine and every index is in range.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "ulpgauge/kernels/linear.hpp"

namespace ulpgauge::rig {

enum class Property : std::uint8_t { translation, rotation, scale };
enum class Interpolation : std::uint8_t { step, linear, cubic_spline };

struct Node {
  /// In the file. Everything else refers to a node by its place in Rig::nodes.
  std::size_t index = 0;
  std::string name;
  std::optional<std::size_t> parent;
  std::size_t depth = 0;
  /// If present, it stands for `properties`, and the node is not animated.
  std::optional<Mat4<float>> matrix;
  /// By Property. A rotation is (x, y, z, w), and the others leave the last entry unused.
  std::array<Vec4<float>, 3> properties{{{0, 0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1, 0}}};
};

struct Slot {
  std::size_t joint = 0;
  Mat4<float> inverse_bind{};
};

struct Influence {
  std::uint32_t slot = 0;
  /// Above zero.
  float weight = 0;

  friend auto operator<=>(const Influence&, const Influence&) = default;
};

struct Vertex {
  std::size_t primitive = 0;
  /// In its primitive. Of vertices that skin alike, only the first is kept.
  std::size_t index = 0;
  Vec3<float> position{};
  /// Not empty.
  std::vector<Influence> influences;
};

/// A node that draws a mesh with a skin.
struct Instance {
  std::size_t node = 0;
  std::size_t mesh = 0;
  std::size_t skin = 0;
};

struct Channel {
  std::size_t node = 0;
  Property property = Property::translation;
  Interpolation interpolation = Interpolation::linear;
  /// Not empty, and never falling.
  std::vector<float> times;
  /// One for each time; for a spline, the in-tangent, the value and the out-tangent.
  std::vector<Vec4<float>> values;
};

struct Clip {
  std::string name;
  /// In order of node.
  std::vector<Channel> channels;
};

struct Rig {
  /// Depth first: each node is followed by all its descendants.
  std::vector<Node> nodes;
  /// These two keep the file's numbering; what no gauged node uses is empty.
  std::vector<std::vector<Slot>> skins;
  std::vector<std::vector<Vertex>> meshes;
  std::vector<Instance> instances;
  std::vector<Clip> clips;
  /// What was left out or adjusted, for the user.
  std::vector<std::string> notes;
};

struct Pose {
  /// Empty for the rest pose.
  std::optional<std::size_t> clip;
  double time = 0;
};

/// The rest pose, and then each clip at every key and halfway between neighbouring keys.
std::vector<Pose> poses_of(const Rig& rig);

/// The channel's value as glTF defines it, worked out in binary64 and rounded once. It takes
/// only + - * / and sqrt, so every machine gets the same bits.
Vec4<float> sample_channel(const Channel& channel, double time);

/// Formed in binary32. It is not finite if that overflows.
Mat4<float> local_matrix(const Rig& rig, std::size_t node, const Pose& pose);

/// The clip's name, or "#2" if it has none, or "rest". Not yet made safe to print.
std::string clip_name(const Rig& rig, const Pose& pose);

} // namespace ulpgauge::rig
