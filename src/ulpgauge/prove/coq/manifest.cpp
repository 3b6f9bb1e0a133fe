#include "ulpgauge/prove/coq/manifest.hpp"

#include <array>
#include <cstdint>
#include <vector>

#include <fmt/core.h>
#include <nettle/sha2.h>

namespace ulpgauge::coq {

std::string manifest_line(const Statement& statement) {
  const std::vector<std::uint8_t> bytes(statement.text.begin(), statement.text.end());
  std::array<std::uint8_t, SHA256_DIGEST_SIZE> digest{};
  sha256_ctx context{};
  sha256_init(&context);
  sha256_update(&context, bytes.size(), bytes.data());
  sha256_digest(&context, digest.size(), digest.data());

  std::string line;
  for (const std::uint8_t byte : digest) {
    line += fmt::format("{:02x}", byte);
  }
  return line + "  " + statement.name + "\n";
}

bool is_checked(const Statement& statement) {
  return manifest().find(manifest_line(statement)) != std::string_view::npos;
}

} // namespace ulpgauge::coq
