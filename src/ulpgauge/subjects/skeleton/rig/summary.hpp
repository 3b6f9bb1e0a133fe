// A rig's errors as flat lists of named nodes, slots and vertices, and as claims.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "ulpgauge/study/results.hpp"
#include "ulpgauge/subjects/skeleton/rig/errors.hpp"

namespace ulpgauge::rig {

/// A node's translation, a slot's matrix or a vertex. Names are as the file has them.
struct Entry {
  /// The node itself, the slot's joint, or the node that draws the vertex.
  const Node* node = nullptr;
  /// A slot's skin and slot, or a vertex's primitive and vertex, as the file numbers them.
  std::vector<std::pair<std::string, std::size_t>> indices;
  std::string clip;
  double time = 0;
  Errors errors;
};

struct Section {
  /// "nodes", "slots" or "vertices".
  std::string name;
  /// The name that experiments use for animsmith's base of this section.
  std::string base;
  std::size_t count = 0;
  /// Each value is the largest over the whole section.
  Errors largest;
  /// The few with the largest absolute error, and then the one with the most ulps.
  std::vector<Entry> worst;
  /// That the error is within the safe tolerance, within the proved ulps of the corrected base, and
  /// within animsmith's ulps of its base. Each covers only the poses gauged, so none is `proved`.
  ClaimResult absolute;
  ClaimResult corrected;
  ClaimResult published;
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

/// The worst nodes, slots and vertices and their safe tolerances. Errors and bounds are rounded up.
std::string rig_text(const std::string& file, const Summary& summary);
std::string rig_json(const std::string& file, const Summary& summary);

/// The claims of every section that is not empty. `command` gauges the same poses again.
Results rig_results(const std::string& file, const Summary& summary, const std::string& command);

} // namespace ulpgauge::rig
