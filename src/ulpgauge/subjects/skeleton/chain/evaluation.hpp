// One sample of a chain experiment as the subject evaluates it. Both references start here.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string>

#include "ulpgauge/kernels/transforms/skinning.hpp"
#include "ulpgauge/model/affine_chain.hpp"
#include "ulpgauge/model/convert.hpp"
#include "ulpgauge/subjects/skeleton/chain/skeleton.hpp"
#include "ulpgauge/tape/tape.hpp"

namespace ulpgauge::chain {

enum class Rescaling : std::uint8_t { none, document, fold };

/// The user's recurrences. Each is zero at a root.
struct Carries {
  std::vector<std::string> names;
  /// One link. Inputs: the parent's world matrix, the local matrix, the new world matrix and the
  /// depth (rounded), and then the parent's carries (exact). Outputs: the new carries.
  Tape step;
};

/// All that a chain kernel is made of. The rescaling's factor is the kernel's first input, and the
/// source is given the rest.
struct Setup {
  Target target = Target::translation;
  SkeletonSource source;
  Rescaling rescaling = Rescaling::none;
  /// Whether `out` is the evaluation before the rescaling, and not the exact value.
  bool against_original = false;
  Carries carries;
  /// As Inputs::limits.
  std::optional<AffineChain> limits;
};

/// The names of Evaluation::bases, in order.
inline std::vector<std::string> base_names(Target target) {
  std::vector<std::string> names{"depth", "chain_base", "corrected_chain_base"};
  if (target == Target::vertex) {
    names.insert(names.end(), {"column_operand", "vertex_base", "corrected_vertex_base"});
  } else if (target == Target::slot) {
    names.insert(names.end(), {"product_operand", "slot_base", "corrected_slot_base"});
  } else {
    names.insert(names.end(), {"product_operand", "corrected_linear_base"});
  }
  return names;
}

/// The entries of a matrix that a target other than a vertex measures.
struct Window {
  std::size_t rows;
  std::size_t first_column;
  std::size_t end_column;
};

constexpr Window window_of(Target target) {
  return target == Target::translation ? Window{3, 3, 4}
         : target == Target::linear    ? Window{3, 0, 3}
                                       : Window{4, 0, 4};
}

/// One sample's outputs and bases. Reusable, so that a fast filter need not allocate.
template <class T> class Evaluation {
public:
  void run(const Setup& setup, std::span<const double> inputs) {
    skeleton.links.clear();
    skeleton.slots.clear();
    const T factor = static_cast<T>(inputs[0]);
    skeleton.root_scale = setup.rescaling == Rescaling::fold ? factor : T(1);
    std::get<SkeletonSource::Fill<T>>(setup.source.fill)(inputs.subspan(1), skeleton);
    if (setup.against_original) {
      evaluate_original(setup, factor);
    }
    if (setup.rescaling != Rescaling::none) {
      rescale(setup.rescaling, factor);
    }
    evaluate(setup.target);
  }

  /// Runs `count` carries down the links, and gives the largest of each over the measured links.
  /// `step(link, inherited, carried)` runs Carries::step, whose rounded inputs are `link`, as
  /// Numbers. If it gives false, the result is empty.
  template <class Number, class Carry, class Step>
  [[nodiscard]] std::vector<Carry> run_carries(std::size_t count, Step step) const {
    std::vector<Carry> all(joints.size() * count);
    const auto carries_of = [&](std::size_t n) { return std::span(all).subspan(n * count, count); };
    std::array<Number, 49> inputs{};
    for (std::size_t n = 0; n < joints.size(); ++n) {
      const auto& [parent, depth, local] = skeleton.links[n];
      if (depth == 0) {
        continue;
      }
      for (std::size_t k = 0; k < 16; ++k) {
        inputs[k] = convert<Number>(joints[parent].world[k / 4][k % 4]);
        inputs[16 + k] = convert<Number>(local[k / 4][k % 4]);
        inputs[32 + k] = convert<Number>(joints[n].world[k / 4][k % 4]);
      }
      inputs.back() = static_cast<double>(depth);
      if (!step(inputs, carries_of(parent), carries_of(n))) {
        return {};
      }
    }
    const std::vector<std::size_t> measured = measured_links();
    std::vector<Carry> largest(carries_of(measured[0]).begin(), carries_of(measured[0]).end());
    for (const std::size_t n : measured) {
      for (std::size_t k = 0; k < count; ++k) {
        largest[k] = max(largest[k], carries_of(n)[k]);
      }
    }
    return largest;
  }

  /// This and the next four are of the rescaled rig, if there is a rescaling.
  Skeleton<T> skeleton;
  std::vector<PosedJoint<T>> joints;
  std::vector<PosedSlot<T>> slots;
  std::vector<T> outputs;
  std::vector<Wide<T>> bases;
  /// Against the original: what its evaluation says that the outputs should be.
  std::vector<T> expected;

private:
  /// The links whose bases and carries count: those with slots, or else the last.
  [[nodiscard]] std::vector<std::size_t> measured_links() const {
    std::vector<std::size_t> links(std::max<std::size_t>(slots.size(), 1), joints.size() - 1);
    std::transform(skeleton.slots.begin(), skeleton.slots.end(), links.begin(),
                   [](const auto& slot) { return slot.link; });
    return links;
  }

  /// The rig that is folded has `factor` as a uniform scale on its roots.
  void evaluate_original(const Setup& setup, const T& factor) {
    const bool is_folded = setup.rescaling == Rescaling::fold;
    saved_links_ = skeleton.links;
    for (auto& link : skeleton.links) {
      if (is_folded && link.depth == 0) {
        link.local = scale_linear(link.local, factor);
      }
    }
    evaluate(setup.target);
    skeleton.links.swap(saved_links_);
    expected = outputs;
    for (std::size_t k = 0; k < expected.size(); ++k) {
      const bool is_length =
          setup.target == Target::slot ? k % 4 == 3 && k < 12 : setup.target != Target::linear;
      if (!is_folded && is_length) {
        expected[k] = expected[k] * factor;
      } else if (is_folded && setup.target == Target::linear) {
        expected[k] = expected[k] / factor;
      }
    }
  }

  void rescale(Rescaling rescaling, const T& factor) {
    const bool is_whole = rescaling == Rescaling::document;
    for (auto& link : skeleton.links) {
      if (is_whole || link.depth > 0) {
        link.local = scale_translation(link.local, factor);
      }
    }
    for (auto& slot : skeleton.slots) {
      slot.inverse_bind = is_whole ? scale_translation(slot.inverse_bind, factor)
                                   : scale_rows(slot.inverse_bind, factor);
    }
    for (T& coordinate : skeleton.position) {
      coordinate = is_whole ? coordinate * factor : coordinate;
    }
  }

  void evaluate(Target target) {
    joints.clear();
    for (const auto& link : skeleton.links) {
      joints.push_back(link.depth == 0 ? PosedJoint<T>{link.local}
                                       : pose_child(joints[link.parent], link.local));
    }
    slots.clear();
    for (const auto& slot : skeleton.slots) {
      slots.push_back(pose_slot(joints[slot.link], slot.inverse_bind));
    }
    bases.assign(3, Wide<T>(0.0));
    for (const std::size_t n : measured_links()) {
      bases[0] = max(bases[0], Wide<T>(static_cast<double>(skeleton.links[n].depth)));
      bases[1] = max(joints[n].chain_base, bases[1]);
      bases[2] = max(joints[n].corrected.translation, bases[2]);
    }
    outputs.clear();
    if (target == Target::vertex) {
      finish_vertex();
    } else {
      finish_matrix(target);
    }
  }

  void finish_vertex() {
    SkinnedVertex<T> vertex(skeleton.position);
    for (std::size_t k = 0; k < slots.size(); ++k) {
      vertex.add(slots[k], skeleton.slots[k].weight);
    }
    outputs.assign(vertex.position().begin(), vertex.position().end());
    bases.insert(bases.end(), {vertex.operand(), vertex.base(), vertex.corrected_base()});
  }

  void finish_matrix(Target target) {
    const Mat4<T>& matrix = target == Target::slot ? slots[0].matrix : joints.back().world;
    const Window window = window_of(target);
    for (std::size_t r = 0; r < window.rows; ++r) {
      for (std::size_t c = window.first_column; c < window.end_column; ++c) {
        outputs.push_back(matrix[r][c]);
      }
    }
    if (target == Target::slot) {
      const auto& slot = skeleton.slots[0];
      bases.insert(bases.end(), {product_operand(joints[slot.link].world, slot.inverse_bind),
                                 slots[0].base, slots[0].corrected_base()});
    } else {
      const auto& last = skeleton.links.back();
      bases.push_back(last.depth == 0 ? Wide<T>(0.0)
                                      : product_operand(joints[last.parent].world, last.local));
      bases.push_back(joints.back().corrected.linear);
    }
  }

  std::vector<Link<T>> saved_links_;
};

} // namespace ulpgauge::chain
