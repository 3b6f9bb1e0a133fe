// The steps from a model's bytes to the nodes and numbers of a rig. All throw InputError, without
// the file's name.
#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/core.h>
#include <tiny_gltf.h>

#include "ulpgauge/subjects/skeleton/rig/rig.hpp"
#include "ulpgauge/support/error.hpp"

namespace ulpgauge::gltf {

/// The message is formatted only if the condition fails.
template <class... Values>
void require(bool condition, fmt::format_string<Values...> message, Values&&... values) {
  if (!condition) {
    throw InputError(fmt::format(message, std::forward<Values>(values)...));
  }
}

/// The limit on the model's file, and also on all its buffers together.
constexpr std::size_t most_bytes = std::size_t{1} << 30U;

struct Chunks {
  std::string_view json;
  std::optional<std::string_view> binary;
};

/// A file that is not a .glb is all JSON.
Chunks split_chunks(std::string_view file);

/// Refuses deep nesting, too many values, and the NaNs that some exporters write, before any value
/// is built. nlohmann-json has no limits, and its parser with a callback takes quadratic time.
void check_text(std::string_view text);

/// The content of a base64 data: URI, of any media type.
std::vector<unsigned char> decode_data_uri(std::string_view uri);

/// The regular file that a relative URI names, as a path from `folder`. Refuses a URI with a scheme
/// or a host, and any that leads out of the folder, whether by "..", an escape or a symbolic link.
std::filesystem::path resolve_uri(std::string_view uri, const std::filesystem::path& folder);

/// The parts of a model that bear on its transforms. Every index in them is in range or, where it
/// is optional and absent, -1; every number is finite in binary32; vectors have their full length.
/// A channel's target is its `target_path` alone: a JSON pointer such as "/nodes/3/rotation", or
/// the path as written if the channel names no node.
struct Document {
  tinygltf::Model model;
  std::vector<std::filesystem::path> buffer_files;
  /// Optional extensions that the file uses, and that might move something.
  std::set<std::string> ignored_extensions;
};

Document parse_document(std::string_view file, const std::filesystem::path& folder);

/// Decodes the accessors of a Document's model, which must outlive it.
class Accessors {
public:
  /// Checks that every buffer view and accessor, used or not, lies inside its data.
  explicit Accessors(const tinygltf::Model& model);

  /// The components of every element in turn, all finite, with strides, normalisation and sparse
  /// substitutions applied. `type` is the TINYGLTF_TYPE that the caller needs.
  std::vector<float> read(int index, int type);

  /// Counts numbers against the model's limit. Accessors can be shared, or have no data at all, so
  /// the size of the file alone does not bound them.
  void count_towards_limit(std::size_t numbers);

private:
  const tinygltf::Model* model_;
  std::size_t numbers_used_ = 0;
};

/// The nodes of `scene` or of every scene, and the trees that hold their skins' joints; all the
/// nodes if the file has no scene. They come depth first, with only their index, parent and depth
/// set. Refuses a cycle or a second parent anywhere in the file.
std::vector<rig::Node> arrange_nodes(const tinygltf::Model& model,
                                     std::optional<std::size_t> scene);

} // namespace ulpgauge::gltf
