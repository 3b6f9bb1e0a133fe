#include "ulpgauge/subjects/skeleton/rig/summary.hpp"

#include <algorithm>

namespace ulpgauge::rig {
namespace {

/// One of RigErrors's lists of lists, seen as one.
struct Item {
  std::size_t list;
  std::size_t place;
  const Errors* errors;
};

DoubleInterval larger(const DoubleInterval& a, const DoubleInterval& b) {
  return {std::max(a.lo, b.lo), std::max(a.hi, b.hi)};
}

template <class Describe>
Section section_of(const char* name, const char* base, std::span<const std::vector<Errors>> lists,
                   std::size_t shown, Describe describe) {
  Section section{name, base};
  std::vector<Item> items;
  for (std::size_t list = 0; list < lists.size(); ++list) {
    for (std::size_t place = 0; place < lists[list].size(); ++place) {
      const Errors& errors = lists[list][place];
      items.push_back({list, place, &errors});
      Errors& largest = section.largest;
      largest.absolute = larger(largest.absolute, errors.absolute);
      largest.ulps = larger(largest.ulps, errors.ulps);
      largest.corrected_ulps = larger(largest.corrected_ulps, errors.corrected_ulps);
      largest.bound = std::max(largest.bound, errors.bound);
    }
  }
  section.count = items.size();
  std::stable_sort(items.begin(), items.end(), [](const Item& a, const Item& b) {
    return a.errors->absolute.lo > b.errors->absolute.lo;
  });
  const auto most_ulps =
      std::max_element(items.begin(), items.end(), [](const Item& a, const Item& b) {
        return a.errors->ulps.lo < b.errors->ulps.lo;
      });
  for (auto item = items.begin(); item != items.end(); ++item) {
    if (section.worst.size() < shown || item == most_ulps) {
      section.worst.push_back(describe(*item));
    }
  }
  return section;
}

} // namespace

DoubleInterval Summary::in_millimetres(const DoubleInterval& length) const {
  return {length.lo * millimetres * (1 - 0x1p-50), length.hi * millimetres * (1 + 0x1p-50)};
}

Summary summarise(const Rig& rig, std::span<const Pose> poses, const Placement& placement,
                  std::size_t shown) {
  const RigErrors measured = measure_errors(rig, poses, placement);
  const auto entry = [&](const Item& item, std::size_t node, decltype(Entry::numbers) numbers) {
    const Pose& pose = poses[item.errors->pose];
    return Entry{&rig.nodes[node], std::move(numbers), clip_name(rig, pose), pose.time,
                 *item.errors};
  };
  const auto node = [&](const Item& item) { return entry(item, item.place, {}); };
  const auto slot = [&](const Item& item) {
    return entry(item, rig.skins[item.list][item.place].joint,
                 {{"skin", item.list}, {"slot", item.place}});
  };
  const auto vertex = [&](const Item& item) {
    const Instance& instance = rig.instances[item.list];
    const Vertex& own = rig.meshes[instance.mesh][item.place];
    return entry(item, instance.node, {{"primitive", own.primitive}, {"vertex", own.index}});
  };

  Summary summary{
      .poses = poses.size(), .millimetres = 1000.0 / placement.scale, .notes = rig.notes};
  for (std::size_t n = 0; n < rig.nodes.size(); ++n) {
    summary.nodes.push_back(node({0, n, &measured.nodes[n]}));
  }
  std::sort(summary.nodes.begin(), summary.nodes.end(),
            [](const Entry& a, const Entry& b) { return a.node->index < b.node->index; });
  summary.sections = {section_of("nodes", "chain_base", {&measured.nodes, 1}, shown, node),
                      section_of("slots", "slot_base", measured.slots, shown, slot),
                      section_of("vertices", "vertex_base", measured.vertices, shown, vertex)};
  return summary;
}

} // namespace ulpgauge::rig
