#include <algorithm>
#include <map>
#include <numeric>

#include <fmt/core.h>

#include "ulpgauge/model/convert.hpp"
#include "ulpgauge/subjects/skeleton/chain/skeleton.hpp"

namespace ulpgauge::chain {
namespace {

/// A node, a slot or a vertex. The pointers lead into its rig.
struct Item {
  std::size_t node = 0;
  const rig::Slot* slots = nullptr;
  const rig::Vertex* vertex = nullptr;
};

struct Model {
  const NamedRig* named;
  std::vector<rig::Pose> poses;
  std::vector<Item> items;
  /// The number of sites in this model and those before it.
  std::uint64_t end = 0;
};

std::vector<Item> items_of(const rig::Rig& rig, Target target) {
  std::vector<Item> items;
  if (target == Target::vertex) {
    for (const rig::Instance& instance : rig.instances) {
      for (const rig::Vertex& vertex : rig.meshes[instance.mesh]) {
        items.push_back({instance.node, rig.skins[instance.skin].data(), &vertex});
      }
    }
  } else if (target == Target::slot) {
    for (const std::vector<rig::Slot>& skin : rig.skins) {
      for (const rig::Slot& slot : skin) {
        items.push_back({slot.joint, &slot});
      }
    }
  } else {
    for (std::size_t node = 0; node < rig.nodes.size(); ++node) {
      items.push_back({node});
    }
  }
  return items;
}

class Sites {
public:
  Sites(Target target, std::vector<NamedRig> rigs) : rigs_(std::move(rigs)) {
    for (const NamedRig& named : rigs_) {
      Model& model = models_.emplace_back(
          Model{&named, rig::poses_of(named.rig), items_of(named.rig, target)});
      sites_ += model.poses.size() * model.items.size();
      model.end = sites_;
    }
    // A stride near the golden section spreads any run of sites evenly over the models.
    stride_ = static_cast<std::uint64_t>(static_cast<double>(sites_) * 0.6180339887498949);
    while (std::gcd(stride_, sites_) != 1) {
      ++stride_;
    }
  }

  [[nodiscard]] std::uint64_t sites() const { return sites_; }

  [[nodiscard]] std::vector<std::pair<std::string, std::string>>
  place_of(std::uint64_t site) const {
    const auto [named, pose, item] = locate(site);
    const rig::Node& node = named.rig.nodes[item.node];
    std::vector<std::pair<std::string, std::string>> place{
        {"file", named.file},
        {"clip", rig::clip_name(named.rig, pose)},
        {"time", fmt::format("{}", pose.time)},
        {"node", node.name.empty() ? fmt::format("#{}", node.index) : node.name},
        {"node_index", std::to_string(node.index)}};
    if (item.vertex != nullptr) {
      place.emplace_back("primitive", std::to_string(item.vertex->primitive));
      place.emplace_back("vertex", std::to_string(item.vertex->index));
    }
    return place;
  }

  template <class T> void fill(std::span<const double> inputs, Skeleton<T>& skeleton) const {
    const Site site = locate(static_cast<std::uint64_t>(inputs[0]));
    const rig::Rig& rig = site.named.rig;
    std::map<std::size_t, std::size_t> links;
    const auto link_of = [&](std::size_t node) {
      std::vector<std::size_t> missing;
      for (std::optional up = node; up && !links.contains(*up); up = rig.nodes[*up].parent) {
        missing.push_back(*up);
      }
      for (auto next = missing.rbegin(); next != missing.rend(); ++next) {
        const auto& parent = rig.nodes[*next].parent;
        Mat4<T> local = convert<T>(rig::local_matrix(rig, *next, site.pose));
        local[0][3] = parent ? local[0][3] : local[0][3] + static_cast<T>(inputs[1]);
        skeleton.links.push_back({parent ? links.at(*parent) : 0, rig.nodes[*next].depth, local});
        links[*next] = skeleton.links.size() - 1;
      }
      return links.at(node);
    };
    const auto add_slot = [&](const rig::Slot& slot, float weight) {
      skeleton.slots.push_back({link_of(slot.joint), convert<T>(slot.inverse_bind), T(weight)});
    };
    if (const rig::Vertex* vertex = site.item.vertex) {
      for (const rig::Influence& influence : vertex->influences) {
        add_slot(site.item.slots[influence.slot], influence.weight);
      }
      skeleton.position = convert<T>(vertex->position);
    } else if (site.item.slots != nullptr) {
      add_slot(*site.item.slots, 1);
    } else {
      link_of(site.item.node);
    }
  }

private:
  struct Site {
    const NamedRig& named;
    const rig::Pose& pose;
    const Item& item;
  };

  [[nodiscard]] Site locate(std::uint64_t site) const {
    const auto number =
        static_cast<std::uint64_t>(static_cast<__uint128_t>(site) * stride_ % sites_);
    const Model& model = *std::partition_point(
        models_.begin(), models_.end(), [&](const Model& other) { return other.end <= number; });
    const std::uint64_t own = number - (model.end - model.poses.size() * model.items.size());
    return {*model.named, model.poses[own / model.items.size()],
            model.items[own % model.items.size()]};
  }

  std::vector<NamedRig> rigs_;
  std::vector<Model> models_;
  std::uint64_t sites_ = 0;
  std::uint64_t stride_ = 1;
};

} // namespace

ModelSites model_sites(Target target, std::vector<NamedRig> models) {
  const auto sites = std::make_shared<const Sites>(target, std::move(models));
  const auto fill = [sites](auto inputs, auto& to) { sites->fill(inputs, to); };
  return {{{scalar_group("site", Role::count), scalar_group("origin")}, {fill, fill, fill}},
          sites->sites(),
          [sites](std::uint64_t site) { return sites->place_of(site); }};
}

} // namespace ulpgauge::chain
