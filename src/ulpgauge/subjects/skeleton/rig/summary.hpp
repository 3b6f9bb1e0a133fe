// A gauged rig as flat lists that name each thing, for printing.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "ulpgauge/subjects/skeleton/rig/errors.hpp"

namespace ulpgauge::rig {

/// A node's translation, a slot's matrix or a vertex. Names are as the file has them.
struct Entry {
  /// The node itself, the slot's joint, or the node that draws the vertex.
  const Node* node = nullptr;
  /// Further numbers that identify it in the file.
  std::vector<std::pair<std::string, std::size_t>> numbers;
  std::string clip;
  double time = 0;
  Errors errors;
};

struct Section {
  /// "nodes", "slots" or "vertices".
  std::string name;
  /// What experiments call animsmith's base for it.
  std::string base;
  std::size_t count = 0;
  /// Each figure is the largest over the whole section.
  Errors largest;
  /// The few with the largest absolute error, and then the one with the most ulps.
  std::vector<Entry> worst;
};

struct Summary {
  std::size_t poses = 0;
  /// The length of a unit, where the file's own is a metre.
  double millimetres = 1000;
  /// In the file's order.
  std::vector<Entry> nodes;
  /// Nodes, slots and vertices.
  std::vector<Section> sections;
  std::vector<std::string> notes;

  /// Rounded outward.
  [[nodiscard]] DoubleInterval in_millimetres(const DoubleInterval& length) const;
};

/// Gauges the rig, which must outlive the result. `shown` is how many of the worst to name.
Summary summarise(const Rig& rig, std::span<const Pose> poses, const Placement& placement,
                  std::size_t shown);

} // namespace ulpgauge::rig
