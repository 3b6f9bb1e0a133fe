#include <charconv>
#include <string>

#include "ulpgauge/subjects/skeleton/gltf/document.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge::gltf {
namespace {

namespace fs = std::filesystem;

constexpr int most_nesting = 128;
constexpr int most_values = 1 << 24;

std::string_view take(std::string_view& bytes, std::size_t count, std::string_view what) {
  require(bytes.size() >= count, "the file is truncated: {} needs {} bytes, but {} are left", what,
          count, bytes.size());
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
  require(!file.empty(), "the file is empty");
  require(!file.starts_with("version https://git-lfs"),
          "this is a Git LFS pointer and not the model; run `git lfs pull`");
  require(!file.starts_with("\xff\xfe") && !file.starts_with("\xfe\xff"),
          "the file is in UTF-16, but glTF requires UTF-8");
  if (!file.starts_with("glTF")) {
    return {file, {}};
  }
  const std::string_view header = take(file, 12, "the header");
  const std::size_t version = little_endian(header.substr(4, 4));
  require(version == 2, "binary glTF version {} is not supported; only 2 is", version);
  const std::size_t length = little_endian(header.substr(8));
  std::string_view body = take(file, length < 12 ? 0 : length - 12, "the content");

  Chunks chunks;
  for (bool is_first = true; is_first || !body.empty(); is_first = false) {
    const std::string_view label = take(body, 8, "a chunk's header");
    const std::string_view content = take(body, little_endian(label.substr(0, 4)), "a chunk");
    if (is_first) {
      require(label.substr(4) == "JSON", "the first chunk is not JSON");
      chunks.json = content;
    } else if (!chunks.binary && label.substr(4, 3) == "BIN") {
      chunks.binary = content;
    }
  }
  return chunks;
}

void check_text(std::string_view text) {
  int depth = 0;
  int line = 1;
  int values = 0;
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
    require(depth <= most_nesting, "line {}: JSON is nested more than {} deep", line, most_nesting);
    values += static_cast<int>(c == ',' || c == '[' || c == '{');
    require(values <= most_values, "the JSON has more than the limit of {} values", most_values);
    const std::string_view word = text.substr(k, 3);
    const bool is_not_finite = word == "NaN" || word == "nan" || word == "Inf" || word == "inf";
    require(depth <= 0 || !is_not_finite, "line {}: a number is NaN or infinite", line);
  }
  require(depth <= 0, "the file is truncated: its JSON does not end");
}

std::vector<unsigned char> decode_data_uri(std::string_view uri) {
  const std::size_t comma = uri.find(',');
  require(comma != std::string_view::npos && uri.substr(0, comma).ends_with(";base64"),
          "a data: URI must be in base64");
  // tinygltf knows only a few media types, and stops at the first character that is not base64.
  const std::string digits(uri.substr(comma + 1, uri.find_last_not_of('=') - comma));
  std::vector<unsigned char> data;
  std::string media_type;
  require(tinygltf::DecodeDataURI(&data, media_type,
                                  "data:application/octet-stream;base64," + digits,
                                  digits.size() * 3 / 4, true),
          "the data: URI is empty, or holds a character that is not base64");
  return data;
}

fs::path resolve_uri(std::string_view uri, const fs::path& folder) {
  const std::string shown = quote(uri);
  require(!uri.starts_with("//") && uri.find(':') >= uri.find('/'),
          "the URI {} is never fetched; put the buffer in the model's folder", shown);
  const std::string name = percent_decoded(uri);
  require(!name.empty() && name.find('\0') == std::string::npos, "the URI {} is not a file name",
          shown);
  require(stays_inside(fs::path(name).lexically_normal()),
          "the URI {} leads outside the model's folder", shown);
  std::error_code error;
  const fs::path home = fs::canonical(folder, error);
  const fs::path file = error ? fs::path() : fs::canonical(home / name, error);
  require(!error, "the URI {} cannot be read: {}", shown, error.message());
  fs::path relative = file.lexically_relative(home);
  require(stays_inside(relative),
          "the URI {} leads outside the model's folder, through a symbolic link", shown);
  require(fs::is_regular_file(file, error), "the URI {} is not a regular file", shown);
  return relative;
}

} // namespace ulpgauge::gltf
