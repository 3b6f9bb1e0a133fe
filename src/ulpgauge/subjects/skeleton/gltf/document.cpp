// tinygltf cannot be handed a user's file as it is. It skips a value of the wrong type in silence,
// checks few indices, recurses without limit and opens any path. It also refuses some valid files:
// one whose buffer is longer than its byteLength, say, or has a + in its name. So the members that
// a rig needs are checked against a schema first, and tinygltf is given only those.
#include "ulpgauge/subjects/skeleton/gltf/document.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>
#include <limits>
#include <span>

#include <nlohmann/json.hpp>

#include "ulpgauge/support/text.hpp"

namespace ulpgauge::gltf {
namespace {

using Json = nlohmann::json;

constexpr std::size_t most_nodes = 500'000;

enum class Type : std::uint8_t { text, flag, count, index, numbers };

struct Member {
  /// Keys from the root. `*` is each item of a list, `?` is each key of an object, and `!` marks a
  /// key that is required.
  std::string_view path;
  Type type;
  /// For an index: the top-level list that it points into.
  const char* list = nullptr;
  /// For numbers: how many.
  std::size_t size = 0;
};

constexpr auto model_members = std::to_array<Member>({
    {"bufferViews/*/!buffer", Type::index, "buffers"},
    {"bufferViews/*/!byteLength", Type::count},
    {"bufferViews/*/byteOffset", Type::count},
    {"bufferViews/*/byteStride", Type::count},
    {"accessors/*/bufferView", Type::index, "bufferViews"},
    {"accessors/*/byteOffset", Type::count},
    {"accessors/*/!componentType", Type::count},
    {"accessors/*/!count", Type::count},
    {"accessors/*/!type", Type::text},
    {"accessors/*/normalized", Type::flag},
    {"accessors/*/sparse/!count", Type::count},
    {"accessors/*/sparse/!indices/!bufferView", Type::index, "bufferViews"},
    {"accessors/*/sparse/!indices/byteOffset", Type::count},
    {"accessors/*/sparse/!indices/!componentType", Type::count},
    {"accessors/*/sparse/!values/!bufferView", Type::index, "bufferViews"},
    {"accessors/*/sparse/!values/byteOffset", Type::count},
    {"meshes/*/!primitives/*/!attributes/?", Type::index, "accessors"},
    {"meshes/*/!primitives/*/targets/*/?", Type::index, "accessors"},
    {"nodes/*/name", Type::text},
    {"nodes/*/children/*", Type::index, "nodes"},
    {"nodes/*/mesh", Type::index, "meshes"},
    {"nodes/*/skin", Type::index, "skins"},
    {"nodes/*/matrix", Type::numbers, nullptr, 16},
    {"nodes/*/translation", Type::numbers, nullptr, 3},
    {"nodes/*/rotation", Type::numbers, nullptr, 4},
    {"nodes/*/scale", Type::numbers, nullptr, 3},
    {"scene", Type::index, "scenes"},
    {"scenes/*/nodes/*", Type::index, "nodes"},
    {"skins/*/!joints/*", Type::index, "nodes"},
    {"skins/*/skeleton", Type::index, "nodes"},
    {"skins/*/inverseBindMatrices", Type::index, "accessors"},
    {"animations/*/name", Type::text},
    {"animations/*/channels/*/!sampler", Type::count},
    {"animations/*/channels/*/!target/node", Type::index, "nodes"},
    {"animations/*/channels/*/!target/!path", Type::text},
    {"animations/*/channels/*/!target/extensions/KHR_animation_pointer/!pointer", Type::text},
    {"animations/*/samplers/*/!input", Type::index, "accessors"},
    {"animations/*/samplers/*/!output", Type::index, "accessors"},
    {"animations/*/samplers/*/interpolation", Type::text},
});

/// Checked, but kept from tinygltf. Buffers are read by read_buffer. Triangles do not matter to a
/// rig, and tinygltf refuses their indices if they have no buffer view.
constexpr auto withheld_members = std::to_array<Member>({
    {"extensionsUsed/*", Type::text},
    {"extensionsRequired/*", Type::text},
    {"buffers/*/!byteLength", Type::count},
    {"buffers/*/uri", Type::text},
    {"meshes/*/!primitives/*/indices", Type::index, "accessors"},
});

/// The value at the end of a member's path. A whole number written as 1.0 becomes 1.
Json checked_value(const Json& root, const Member& member, const Json& value,
                   const std::string& place) {
  switch (member.type) {
  case Type::text: require(value.is_string(), "{}: must be text", place); return value;
  case Type::flag: require(value.is_boolean(), "{}: must be true or false", place); return value;
  case Type::numbers:
    require(value.is_array() && value.size() == member.size, "{}: must be a list of {} numbers",
            place, member.size);
    for (const Json& entry : value) {
      require(entry.is_number(), "{}: an entry is NaN, or not a number", place);
      require(std::isfinite(entry.get<float>()), "{}: an entry is not finite in binary32", place);
    }
    return value;
  case Type::count:
  case Type::index: break;
  }
  require(value.is_number(), "{}: must be a whole number", place);
  const double number = value.get<double>();
  require(number >= 0 && number <= std::numeric_limits<int>::max() && number == std::floor(number),
          "{}: {} is out of range for an index or a count", place, value.dump());
  const auto whole = static_cast<std::size_t>(number);
  if (member.type == Type::index) {
    const auto list = root.find(member.list);
    const std::size_t size = list != root.end() && list->is_array() ? list->size() : 0;
    require(whole < size, "{}: index {} is out of range: the file has {} {}", place, whole, size,
            member.list);
  }
  return whole;
}

/// Follows what is left of the member's path, from `from`, which is at `place` in the document.
void copy_member(const Json& root, Member member, const Json& from, Json& to,
                 const std::string& place) {
  if (member.path.empty()) {
    to = checked_value(root, member, from, place);
    return;
  }
  const std::string_view step = member.path.substr(0, member.path.find('/'));
  member.path.remove_prefix(std::min(step.size() + 1, member.path.size()));
  require(step == "*" ? from.is_array() : from.is_object(), "{}: must be {}", place,
          step == "*" ? "a list" : "an object");
  if (to.is_null()) {
    to = Json(from.type());
  }
  const auto enter = [&](const std::string& key) {
    copy_member(root, member, from[key], to[key],
                place + (place.empty() ? "" : ".") + printable(key));
  };
  if (step == "*") {
    for (std::size_t k = 0; k < from.size(); ++k) {
      copy_member(root, member, from[k], to[k], fmt::format("{}[{}]", place, k));
    }
  } else if (step == "?") {
    for (const auto& entry : from.items()) {
      enter(entry.key());
    }
  } else if (const std::string key(step.substr(step[0] == '!' ? 1 : 0)); from.contains(key)) {
    enter(key);
  } else {
    require(step[0] != '!', "{}: {} is missing", place, key);
  }
}

/// A document with only these members, each of which is checked.
Json checked_copy(const Json& root, std::span<const Member> members) {
  Json copy;
  for (const Member& member : members) {
    copy_member(root, member, root, copy, "");
  }
  return copy;
}

Json parse_json(std::string_view text) {
  text = text.substr(0, text.find_last_not_of('\0') + 1);
  const std::size_t start = text.find_first_not_of(" \t\r\n\xef\xbb\xbf");
  require(start != std::string_view::npos && text[start] == '{',
          "this is neither binary glTF nor a JSON object");
  check_text(text);
  try {
    return Json::parse(text);
  } catch (const Json::exception& error) {
    const std::string_view cause = error.what();
    throw InputError("bad JSON: " + printable(cause.substr(cause.find(']') + 2, 200)));
  }
}

/// Whether an extension is read here, or cannot move a node or a vertex. Vendors name those for one
/// purpose alike, as in KHR_texture_basisu and MSFT_texture_dds.
bool is_supported(std::string_view extension) {
  constexpr std::array topics{"animation_pointer",
                              "mesh_quantization",
                              "materials_",
                              "texture_",
                              "packing_",
                              "lights_",
                              "lightmap",
                              "audio",
                              "xmp",
                              "node_visibility",
                              "node_selectability",
                              "node_hoverability",
                              "mesh_features",
                              "mesh_manifold",
                              "structural_metadata",
                              "primitive_outline"};
  const std::string_view topic = extension.substr(extension.find('_') + 1);
  return std::ranges::any_of(topics, [&](const char* start) { return topic.starts_with(start); });
}

void check_version(const Json& root) {
  const auto asset = root.find("asset");
  require(asset != root.end() && asset->contains("version") && (*asset)["version"].is_string(),
          "this is not glTF: asset.version is missing");
  const auto version = (*asset)["version"].get<std::string>();
  require(version.starts_with("2."), "asset.version: glTF {} is not supported; only 2.0 is",
          quote(version));
  const Json least = asset->value("minVersion", Json("2.0"));
  require(least == "2.0", "asset.minVersion: the file needs glTF {}; only 2.0 is supported",
          quote(least.is_string() ? least.get<std::string>() : least.dump()));
}

/// tinygltf would take the matrix, and drop the rest in silence.
void check_transforms(const Json& nodes) {
  for (std::size_t k = 0; k < nodes.size(); ++k) {
    for (const char* key : {"translation", "rotation", "scale"}) {
      require(!nodes[k].contains("matrix") || !nodes[k].contains(key),
              "nodes[{}]: it has both a matrix and a {}, which glTF forbids; remove one", k, key);
    }
  }
}

/// Writes the target as Document has it. tinygltf drops a channel with no node, so each gets node
/// 0.
void rewrite_as_pointer(Json& target) {
  const Json pointer = target["extensions"]["KHR_animation_pointer"]["pointer"];
  auto path = target["path"].get<std::string>();
  if (pointer.is_string() && (path == "pointer" || !target.contains("node"))) {
    path = pointer.get<std::string>();
  } else if (target.contains("node")) {
    path = fmt::format("/nodes/{}/{}", target["node"].get<int>(), path);
  }
  target = {{"node", 0}, {"path", path}};
}

/// `chunk` is the binary chunk of a .glb, if this buffer may use it. A file is read only as far as
/// the buffer's `length`.
std::vector<unsigned char> read_buffer(const Json& buffer, std::size_t length,
                                       std::optional<std::string_view> chunk,
                                       const std::filesystem::path& folder, Document& document) {
  if (!buffer.contains("uri")) {
    require(chunk.has_value(), "it has no URI, and no binary chunk stands for it");
    return {chunk->begin(), chunk->end()};
  }
  const auto& uri = buffer["uri"].get_ref<const std::string&>();
  if (lower_case(uri.substr(0, 5)) == "data:") {
    return decode_data_uri(uri);
  }
  document.buffer_files.push_back(resolve_uri(uri, folder));
  const std::filesystem::path file = folder / document.buffer_files.back();
  std::vector<unsigned char> data(
      std::min<std::uintmax_t>(length, std::filesystem::file_size(file)));
  std::ifstream stream(file, std::ios::binary);
  stream.read(reinterpret_cast<char*>(data.data()), std::ssize(data));
  require(stream.good(), "the URI {} cannot be read", quote(uri));
  return data;
}

} // namespace

Document parse_document(std::string_view file, const std::filesystem::path& folder) {
  const Chunks chunks = split_chunks(file);
  const Json root = parse_json(chunks.json);
  check_version(root);
  require(!root.contains("nodes") || root["nodes"].size() <= most_nodes,
          "the file has more than the limit of {} nodes", most_nodes);
  Document document;
  Json withheld = checked_copy(root, withheld_members);
  for (const Json& extension : withheld["extensionsRequired"]) {
    const auto name = extension.get<std::string>();
    require(is_supported(name), "the required extension {} is not supported", quote(name));
  }
  for (const Json& extension : withheld["extensionsUsed"]) {
    document.ignored_extensions.insert(extension.get<std::string>());
  }
  std::erase_if(document.ignored_extensions, is_supported);

  Json kept = checked_copy(root, model_members);
  kept["asset"]["version"] = "2.0";
  check_transforms(kept["nodes"]);
  for (Json& animation : kept["animations"]) {
    for (Json& channel : animation["channels"]) {
      rewrite_as_pointer(channel["target"]);
    }
  }
  const std::string text = kept.dump();
  std::string error;
  std::string warning;
  if (!tinygltf::TinyGLTF().LoadASCIIFromString(&document.model, &error, &warning, text.data(),
                                                static_cast<unsigned>(text.size()), "")) {
    throw InputError(printable(error.substr(0, std::min<std::size_t>(error.find('\n'), 200))));
  }
  const Json& buffers = withheld["buffers"];
  std::size_t total = 0;
  for (std::size_t k = 0; k < buffers.size(); ++k) {
    at_place(fmt::format("buffers[{}]", k), [&] {
      const auto length = buffers[k]["byteLength"].get<std::size_t>();
      total += length;
      require(length > 0, "byteLength must be above zero");
      require(total <= most_bytes, "the buffers are larger than the limit of {} bytes", most_bytes);
      const auto data =
          read_buffer(buffers[k], length, k == 0 ? chunks.binary : std::nullopt, folder, document);
      require(data.size() >= length, "the data is truncated: it has {} of its {} bytes",
              data.size(), length);
      document.model.buffers.emplace_back().data.assign(data.data(), data.data() + length);
    });
  }
  return document;
}

} // namespace ulpgauge::gltf
