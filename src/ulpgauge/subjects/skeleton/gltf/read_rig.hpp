#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <vector>

#include "ulpgauge/subjects/skeleton/rig/rig.hpp"

namespace ulpgauge {

struct RigFile {
  rig::Rig rig;
  /// The buffer files that were read, relative to the model's folder.
  std::vector<std::filesystem::path> buffers;
};

/// Reads a .gltf or .glb file: the nodes of `scene`, or of all its scenes. Textures are never
/// opened, and buffers only inside the model's folder. Throws InputError for whatever is malformed
/// or unsupported, naming the file, the place and the cause.
RigFile read_rig(const std::filesystem::path& path, std::optional<std::size_t> scene = {});

} // namespace ulpgauge
