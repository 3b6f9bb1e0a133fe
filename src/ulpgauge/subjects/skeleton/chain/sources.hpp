// The sources of skeletons. Each has its own inputs, which come after the rescaling's factor.
#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "ulpgauge/model/kernel.hpp"
#include "ulpgauge/subjects/skeleton/chain/skeleton.hpp"
#include "ulpgauge/subjects/skeleton/rig/rig.hpp"

namespace ulpgauge::chain {

constexpr std::size_t most_depth = 4096;
constexpr std::size_t most_free_depth = 64;

/// Chains made from a few parameters and a stream of random numbers, which keeps a witness short
/// at any depth. docs/chains.md gives the parameters. Slots sit on the last joints, in their bind
/// pose.
std::vector<Group> random_chain_inputs();
std::shared_ptr<const SkeletonSource> random_chains(Target target);

/// Chains whose every entry is an input, for a search to move.
std::vector<Group> free_chain_inputs(std::size_t depth);
std::shared_ptr<const SkeletonSource> free_chains(Target target);

/// Every node, slot or vertex of some rigs in every pose. The inputs are `site`, which numbers
/// them, and `origin`, which moves the roots along x.
class ModelSource : public SkeletonSource {
public:
  [[nodiscard]] virtual std::uint64_t sites() const = 0;
  /// The file, the clip, the time and the node, and the vertex if there is one.
  [[nodiscard]] virtual std::vector<std::pair<std::string, std::string>>
  place_of(std::uint64_t site) const = 0;
};

struct NamedRig {
  std::string file;
  rig::Rig rig;
};

std::shared_ptr<const ModelSource> model_sites(Target target, std::vector<NamedRig> models);

} // namespace ulpgauge::chain
