#pragma once

#include <filesystem>
#include <vector>

#include <tiny_gltf.h>

namespace ulpgauge::gltf {

/// The parts of a model that bear on its transforms. Every index in them is in range or, where it
/// is optional and absent, -1; every number is finite in binary32; vectors have their full length.
struct Document {
  tinygltf::Model model;
  std::vector<std::filesystem::path> buffer_files;
};

/// Throws InputError, without the file's name.
Document parse_document(std::string_view file, const std::filesystem::path& folder);

} // namespace ulpgauge::gltf
