#include "ulpgauge/subjects/skeleton/gltf/container.hpp"

#include <charconv>
#include <string>

#include <fmt/core.h>
#include <tiny_gltf.h>

#include "ulpgauge/support/error.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge::gltf {
namespace {

namespace fs = std::filesystem;

std::string_view take(std::string_view& bytes, std::size_t count, std::string_view what) {
  if (bytes.size() < count) {
    throw InputError(fmt::format("the file is truncated: {} needs {} bytes, but {} are left", what,
                                 count, bytes.size()));
  }
  const std::string_view taken = bytes.substr(0, count);
  bytes.remove_prefix(count);
  return taken;
}

std::size_t little_endian(std::string_view bytes) {
  std::size_t value = 0;
  for (auto byte = bytes.rbegin(); byte != bytes.rend(); ++byte) {
    value = value << 8U | static_cast<unsigned char>(*byte);
  }
  return value;
}

/// A percent sign that starts no escape stands for itself.
std::string percent_decoded(std::string_view uri) {
  std::string text;
  for (std::size_t k = 0; k < uri.size(); ++k) {
    unsigned char byte = 0;
    const char* digits = uri.data() + k + 1;
    const bool is_escape = uri[k] == '%' && k + 2 < uri.size() &&
                           std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    text += is_escape ? static_cast<char>(byte) : uri[k];
    k += is_escape ? 2 : 0;
  }
  return text;
}

bool stays_inside(const fs::path& relative) {
  return !relative.empty() && relative.is_relative() && *relative.begin() != "..";
}

} // namespace

Chunks split_chunks(std::string_view file) {
  if (file.empty()) {
    throw InputError("the file is empty");
  }
  if (file.starts_with("version https://git-lfs")) {
    throw InputError("this is a Git LFS pointer and not the model; run `git lfs pull`");
  }
  if (file.starts_with("\xff\xfe") || file.starts_with("\xfe\xff")) {
    throw InputError("the file is in UTF-16, but glTF requires UTF-8");
  }
  if (!file.starts_with("glTF")) {
    return {file, {}};
  }
  const std::string_view header = take(file, 12, "the header");
  if (const std::size_t version = little_endian(header.substr(4, 4)); version != 2) {
    throw InputError(fmt::format("binary glTF version {} is not supported; only 2 is", version));
  }
  const std::size_t length = little_endian(header.substr(8));
  std::string_view body = take(file, length < 12 ? 0 : length - 12, "the content");

  Chunks chunks;
  for (bool is_first = true; is_first || !body.empty(); is_first = false) {
    const std::string_view label = take(body, 8, "a chunk's header");
    const std::string_view content = take(body, little_endian(label.substr(0, 4)), "a chunk");
    if (is_first && label.substr(4) != "JSON") {
      throw InputError("the first chunk is not JSON");
    }
    if (is_first) {
      chunks.json = content;
    } else if (!chunks.binary && label.substr(4, 3) == "BIN") {
      chunks.binary = content;
    }
  }
  return chunks;
}

std::vector<unsigned char> decode_data_uri(std::string_view uri) {
  const std::size_t comma = uri.find(',');
  if (comma == std::string_view::npos || !uri.substr(0, comma).ends_with(";base64")) {
    throw InputError("a data: URI must be in base64");
  }
  // tinygltf knows only a few media types, and stops at the first character that is not base64.
  const std::string digits(uri.substr(comma + 1, uri.find_last_not_of('=') - comma));
  std::vector<unsigned char> data;
  std::string media_type;
  if (!tinygltf::DecodeDataURI(&data, media_type, "data:application/octet-stream;base64," + digits,
                               digits.size() * 3 / 4, true)) {
    throw InputError("the data: URI is empty, or holds a character that is not base64");
  }
  return data;
}

fs::path resolve_uri(std::string_view uri, const fs::path& folder) {
  const auto refusal = [&](const std::string& cause) {
    return InputError(fmt::format("the URI {} {}", quote(uri), cause));
  };
  if (uri.starts_with("//") || uri.find(':') < uri.find('/')) {
    throw refusal("is never fetched; put the buffer in the model's folder");
  }
  const std::string name = percent_decoded(uri);
  if (name.empty() || name.find('\0') != std::string::npos) {
    throw refusal("is not a file name");
  }
  if (!stays_inside(fs::path(name).lexically_normal())) {
    throw refusal("leads outside the model's folder");
  }
  std::error_code error;
  const fs::path home = fs::canonical(folder, error);
  const fs::path file = error ? fs::path() : fs::canonical(home / name, error);
  if (error) {
    throw refusal("cannot be read: " + error.message());
  }
  fs::path relative = file.lexically_relative(home);
  if (!stays_inside(relative)) {
    throw refusal("leads outside the model's folder, through a symbolic link");
  }
  if (!fs::is_regular_file(file, error)) {
    throw refusal("is not a regular file");
  }
  return relative;
}

} // namespace ulpgauge::gltf
