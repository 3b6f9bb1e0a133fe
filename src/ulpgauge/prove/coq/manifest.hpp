// The manifest: the hash of each statement that Coq has checked.
#pragma once

#include <string>
#include <string_view>

#include "ulpgauge/prove/coq/theorems.hpp"

namespace ulpgauge::coq {

/// proofs/manifest.txt, as it was when the program was built.
std::string_view manifest();

/// The SHA-256 of the statement's text, its name and a newline.
std::string manifest_line(const Statement& statement);

bool is_checked(const Statement& statement);

} // namespace ulpgauge::coq
