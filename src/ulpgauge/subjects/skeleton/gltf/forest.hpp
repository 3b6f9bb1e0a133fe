#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include <tiny_gltf.h>

#include "ulpgauge/subjects/skeleton/rig/rig.hpp"

namespace ulpgauge::gltf {

/// The nodes of `scene` or of every scene, and the trees that hold their skins' joints; all the
/// nodes if the file has no scene. They come depth first, with only their index, parent and depth
/// set. Throws InputError for a cycle or a second parent anywhere in the file.
std::vector<rig::Node> arrange_nodes(const tinygltf::Model& model,
                                     std::optional<std::size_t> scene);

} // namespace ulpgauge::gltf
