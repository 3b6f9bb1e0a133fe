#include <algorithm>

#include "ulpgauge/subjects/skeleton/gltf/document.hpp"

namespace ulpgauge::gltf {
namespace {

using Parents = std::vector<std::optional<std::size_t>>;

Parents find_parents(const tinygltf::Model& model) {
  Parents parents(model.nodes.size());
  for (std::size_t node = 0; node < parents.size(); ++node) {
    for (const int child : model.nodes[node].children) {
      auto& parent = parents[static_cast<std::size_t>(child)];
      require(!parent,
              "nodes[{}]: it has two parents, nodes {} and {}; nodes must form trees, with no "
              "cycle and no shared child",
              child, parent.value_or(0), node);
      parent = node;
    }
  }
  return parents;
}

/// Appends the tree under `root`, depth first and without recursion.
void append_tree(const tinygltf::Model& model, std::size_t root, std::vector<rig::Node>& nodes) {
  std::vector<rig::Node> pending{{.index = root}};
  while (!pending.empty()) {
    nodes.push_back(std::move(pending.back()));
    pending.pop_back();
    const std::vector<int>& children = model.nodes[nodes.back().index].children;
    for (auto child = children.rbegin(); child != children.rend(); ++child) {
      pending.push_back({.index = static_cast<std::size_t>(*child),
                         .parent = nodes.size() - 1,
                         .depth = nodes.back().depth + 1});
    }
  }
}

std::vector<std::size_t> find_roots(const tinygltf::Model& model) {
  const Parents parents = find_parents(model);
  Parents roots(parents.size());
  for (std::size_t root = 0; root < parents.size(); ++root) {
    std::vector<rig::Node> tree;
    if (!parents[root]) {
      append_tree(model, root, tree);
    }
    for (const rig::Node& node : tree) {
      roots[node.index] = root;
    }
  }
  std::vector<std::size_t> found;
  for (std::size_t node = 0; node < roots.size(); ++node) {
    if (!roots[node]) {
      // A node with no root is on or below a cycle. As many steps up as there are nodes end on it.
      for (std::size_t step = 0; step < roots.size(); ++step) {
        node = *parents[node];
      }
      throw InputError(fmt::format("nodes[{}]", node),
                       "it is its own ancestor: the nodes form a cycle");
    }
    found.push_back(*roots[node]);
  }
  return found;
}

} // namespace

std::vector<rig::Node> arrange_nodes(const tinygltf::Model& model,
                                     std::optional<std::size_t> scene) {
  const std::vector<std::size_t> roots = find_roots(model);
  require(!scene || *scene < model.scenes.size(),
          "scene {} is out of range: the file has {} scenes", scene.value_or(0),
          model.scenes.size());
  std::vector<rig::Node> nodes;
  std::vector<bool> is_taken(roots.size());
  const auto take_tree_of = [&](auto node) {
    const std::size_t root = roots[static_cast<std::size_t>(node)];
    if (!is_taken[root]) {
      is_taken[root] = true;
      append_tree(model, root, nodes);
    }
  };
  if (model.scenes.empty()) {
    std::ranges::for_each(roots, take_tree_of);
  }
  for (std::size_t k = 0; k < model.scenes.size(); ++k) {
    if (k == scene.value_or(k)) {
      std::ranges::for_each(model.scenes[k].nodes, take_tree_of);
    }
  }
  std::vector<bool> is_used(model.skins.size());
  for (std::size_t k = 0; k < nodes.size(); ++k) { // NOLINT(modernize-loop-convert): it grows.
    const int number = model.nodes[nodes[k].index].skin;
    const auto skin = static_cast<std::size_t>(number);
    if (number >= 0 && !is_used[skin]) {
      is_used[skin] = true;
      std::ranges::for_each(model.skins[skin].joints, take_tree_of);
    }
  }
  return nodes;
}

} // namespace ulpgauge::gltf
