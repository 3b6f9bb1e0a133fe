#include "ulpgauge/prove/coq/manifest.hpp"

#include "ulpgauge/support/sha256.hpp"

namespace ulpgauge::coq {

std::string manifest_line(const Statement& statement) {
  return sha256(statement.text) + "  " + statement.name + "\n";
}

bool is_checked(const Statement& statement) {
  return manifest().find(manifest_line(statement)) != std::string_view::npos;
}

} // namespace ulpgauge::coq
