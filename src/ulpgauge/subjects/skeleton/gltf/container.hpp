// The bytes of a model: the chunks of a .glb, and the buffers that URIs name. All throw InputError.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string_view>
#include <vector>

namespace ulpgauge::gltf {

/// The limit on the model's file, and also on all its buffers together.
constexpr std::size_t most_bytes = std::size_t{1} << 30U;

struct Chunks {
  std::string_view json;
  std::optional<std::string_view> binary;
};

/// A file that is not a .glb is all JSON.
Chunks split_chunks(std::string_view file);

/// The content of a base64 data: URI, of any media type.
std::vector<unsigned char> decode_data_uri(std::string_view uri);

/// The regular file that a relative URI names, as a path from `folder`. Refuses a URI with a scheme
/// or a host, and any that leads out of the folder, whether by "..", an escape or a symbolic link.
std::filesystem::path resolve_uri(std::string_view uri, const std::filesystem::path& folder);

} // namespace ulpgauge::gltf
