// tinygltf passes over a value of the wrong type in silence, checks few indices, and opens any
// path. So it is given only the members listed here, once they are checked, and buffers already
// vetted.
#include "ulpgauge/subjects/skeleton/gltf/document.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "ulpgauge/io/files.hpp"
#include "ulpgauge/subjects/skeleton/gltf/container.hpp"
#include "ulpgauge/support/error.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge::gltf {
namespace {

using Json = nlohmann::json;

constexpr int most_nesting = 128;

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

constexpr auto members = std::to_array<Member>({
    {"buffers/*/!byteLength", Type::count},
    {"buffers/*/uri", Type::text},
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
    {"meshes/*/!primitives/*/indices", Type::index, "accessors"},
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
    {"animations/*/samplers/*/!input", Type::index, "accessors"},
    {"animations/*/samplers/*/!output", Type::index, "accessors"},
    {"animations/*/samplers/*/interpolation", Type::text},
});

void require(bool condition, const std::string& place, std::string_view cause) {
  if (!condition) {
    throw InputError(place, std::string(cause));
  }
}

/// Copies members from one document to another, and checks them on the way.
class Sieve {
public:
  explicit Sieve(const Json& root) : root_(&root) {}

  void copy(const Member& member, Json& to) const { follow(member, member.path, *root_, to, ""); }

private:
  void follow(const Member& member, std::string_view path, const Json& from, Json& to,
              const std::string& place) const {
    if (path.empty()) {
      to = checked(member, from, place);
      return;
    }
    std::string_view step = path.substr(0, path.find('/'));
    path.remove_prefix(std::min(step.size() + 1, path.size()));
    require(step == "*" ? from.is_array() : from.is_object(), place,
            step == "*" ? "must be a list" : "must be an object");
    if (to.is_null()) {
      to = step == "*" ? Json::array() : Json::object();
    }
    const auto enter = [&](const std::string& key) {
      follow(member, path, from[key], to[key], place + (place.empty() ? "" : ".") + printable(key));
    };
    if (step == "*") {
      for (std::size_t k = 0; k < from.size(); ++k) {
        follow(member, path, from[k], to[k], fmt::format("{}[{}]", place, k));
      }
    } else if (step == "?") {
      for (const auto& entry : from.items()) {
        enter(entry.key());
      }
    } else if (const std::string key(step.substr(step[0] == '!' ? 1 : 0)); from.contains(key)) {
      enter(key);
    } else {
      require(step[0] != '!', place, key + " is missing");
    }
  }

  [[nodiscard]] Json checked(const Member& member, const Json& value,
                             const std::string& place) const {
    switch (member.type) {
    case Type::text: require(value.is_string(), place, "must be text"); return value;
    case Type::flag: require(value.is_boolean(), place, "must be true or false"); return value;
    case Type::numbers: check_numbers(value, member.size, place); return value;
    case Type::count:
    case Type::index: break;
    }
    require(value.is_number(), place, "must be a whole number");
    const double number = value.get<double>();
    if (number < 0 || number > std::numeric_limits<int>::max() || number != std::floor(number)) {
      throw InputError(place, value.dump() + " is out of range for an index or a count");
    }
    const auto whole = static_cast<std::size_t>(number);
    if (member.type == Type::index) {
      const auto list = root_->find(member.list);
      const std::size_t size = list != root_->end() && list->is_array() ? list->size() : 0;
      if (whole >= size) {
        throw InputError(place, fmt::format("index {} is out of range: the file has {} {}", whole,
                                            size, member.list));
      }
    }
    return whole;
  }

  static void check_numbers(const Json& value, std::size_t size, const std::string& place) {
    require(value.is_array() && value.size() == size, place,
            fmt::format("must be a list of {} numbers", size));
    for (const Json& entry : value) {
      require(entry.is_number(), place, "an entry is NaN, or not a number");
      require(std::isfinite(static_cast<float>(entry.get<double>())), place,
              "an entry is not finite in binary32");
    }
  }

  const Json* root_;
};

/// Catches, before any value is built, deep nesting and the NaNs that some exporters write.
void scan(std::string_view text) {
  int depth = 0;
  int line = 1;
  bool is_quoted = false;
  for (std::size_t k = 0; k < text.size(); ++k) {
    const char c = text[k];
    line += static_cast<int>(c == '\n');
    if (is_quoted || c == '"') {
      k += static_cast<std::size_t>(c == '\\');
      is_quoted = is_quoted != (c == '"');
      continue;
    }
    depth += static_cast<int>(c == '[' || c == '{') - static_cast<int>(c == ']' || c == '}');
    if (depth > most_nesting) {
      throw InputError(
          fmt::format("line {}: JSON is nested more than {} deep", line, most_nesting));
    }
    const std::string_view word = text.substr(k, 3);
    if (depth > 0 && (word == "NaN" || word == "nan" || word == "Inf" || word == "inf")) {
      throw InputError(fmt::format("line {}: a number is NaN or infinite", line));
    }
  }
  require(depth <= 0, "", "the file is truncated: its JSON does not end");
}

Json parse_json(std::string_view text) {
  text = text.substr(0, text.find_last_not_of('\0') + 1);
  const std::size_t start = text.find_first_not_of(" \t\r\n\xef\xbb\xbf");
  require(start != std::string_view::npos && text[start] == '{', "",
          "this is neither binary glTF nor a JSON object");
  scan(text);
  try {
    return Json::parse(text);
  } catch (const Json::exception& error) {
    const std::string_view cause = error.what();
    throw InputError("bad JSON: " + printable(cause.substr(cause.find(']') + 2, 200)));
  }
}

void check_support(const Json& root) {
  const auto asset = root.find("asset");
  require(asset != root.end() && asset->contains("version") && (*asset)["version"].is_string(), "",
          "this is not glTF: asset.version is missing");
  const auto version = (*asset)["version"].get<std::string>();
  require(version.starts_with("2."), "asset.version",
          fmt::format("glTF {} is not supported; only 2.0 is", quote(version)));

  // Quantised attributes are read, and the rest cannot move a vertex.
  constexpr std::array harmless{"KHR_mesh_quantization", "KHR_materials_", "KHR_texture_",
                                "EXT_texture_", "KHR_lights_"};
  Json required;
  Sieve(root).copy({"extensionsRequired/*", Type::text}, required);
  for (const Json& extension : required["extensionsRequired"]) {
    const auto name = extension.get<std::string>();
    require(std::any_of(harmless.begin(), harmless.end(),
                        [&](const char* prefix) { return name.starts_with(prefix); }),
            "", fmt::format("the required extension {} is not supported", quote(name)));
  }
}

/// Makes the header of a data: URI one that tinygltf knows, and gives the size of its content.
std::size_t vet_data_uri(std::string& uri) {
  const std::size_t comma = uri.find(',');
  require(comma != std::string::npos && std::string_view(uri).substr(0, comma).ends_with(";base64"),
          "", "a data: URI must be in base64");
  const std::string_view digits =
      std::string_view(uri).substr(comma + 1, uri.find_last_not_of('=') - comma);
  require(digits.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
                                   "0123456789+/") == std::string_view::npos,
          "", "the data: URI holds a character that is not base64");
  const std::size_t size = digits.size() * 3 / 4;
  uri.replace(0, comma, "data:application/octet-stream;base64");
  return size;
}

/// The only files that tinygltf can see. Each is named by its number.
struct Store {
  std::vector<std::string> contents;
  std::size_t bytes = 0;

  tinygltf::FsCallbacks callbacks() {
    const auto read = [](std::vector<unsigned char>* out, std::string*, const std::string& name,
                         void* self) {
      const std::string content =
          std::move(static_cast<Store*>(self)->contents.at(std::stoul(name)));
      out->assign(content.begin(), content.end());
      return true;
    };
    return {[](const std::string&, void*) { return true; },
            [](const std::string& name, void*) { return name; }, read, nullptr, this};
  }
};

void vet_buffer(Json& buffer, std::optional<std::string_view> chunk,
                const std::filesystem::path& folder, Store& store, Document& document) {
  const auto declared = buffer["byteLength"].get<std::size_t>();
  store.bytes += declared;
  require(declared > 0, "", "byteLength must be above zero");
  require(store.bytes <= most_bytes, "",
          fmt::format("the buffers are larger than the limit of {} bytes", most_bytes));
  require(chunk || buffer.contains("uri"), "", "it has no URI, and no binary chunk stands for it");

  std::string uri = buffer.value("uri", "");
  std::size_t size = 0;
  if (lower_case(uri.substr(0, 5)) == "data:") {
    size = vet_data_uri(uri);
    buffer["byteLength"] = size;
  } else {
    std::string content;
    if (buffer.contains("uri")) {
      document.buffer_files.push_back(resolve_uri(uri, folder));
      content = read_file(folder / document.buffer_files.back(), most_bytes);
    } else {
      content = *chunk;
    }
    size = content.size();
    uri = std::to_string(store.contents.size());
    store.contents.push_back(content.substr(0, declared));
  }
  buffer["uri"] = uri;
  require(size >= declared, "",
          fmt::format("the data is truncated: it has {} of its {} bytes", size, declared));
}

} // namespace

Document parse_document(std::string_view file, const std::filesystem::path& folder) {
  const Chunks chunks = split_chunks(file);
  const Json root = parse_json(chunks.json);
  check_support(root);
  Json kept = Json::object();
  kept["asset"]["version"] = "2.0";
  for (const Member& member : members) {
    Sieve(root).copy(member, kept);
  }
  // Triangles do not matter here, and tinygltf refuses indices that have no buffer view.
  for (Json& mesh : kept["meshes"]) {
    for (Json& primitive : mesh["primitives"]) {
      primitive.erase("indices");
    }
  }

  Document document;
  Store store;
  for (std::size_t k = 0; k < kept["buffers"].size(); ++k) {
    at_place(fmt::format("buffers[{}]", k), [&] {
      vet_buffer(kept["buffers"][k], k == 0 ? chunks.binary : std::nullopt, folder, store,
                 document);
    });
  }
  tinygltf::TinyGLTF loader;
  loader.SetFsCallbacks(store.callbacks());
  const std::string text = kept.dump();
  std::string error;
  std::string warning;
  if (!loader.LoadASCIIFromString(&document.model, &error, &warning, text.data(),
                                  static_cast<unsigned>(text.size()), "")) {
    throw InputError(printable(error.substr(0, std::min<std::size_t>(error.find('\n'), 200))));
  }
  return document;
}

} // namespace ulpgauge::gltf
