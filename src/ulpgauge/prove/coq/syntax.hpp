#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ulpgauge/tape/tape.hpp"

namespace ulpgauge::coq {

/// Each output of the tape as an `expr` of proofs/Tape.v. The text depends only on what is
/// computed, and not on the order in which a compiler happened to trace it. Empty if an operation
/// or a fixed format has no counterpart there, or if a term would pass 100,000 characters.
std::optional<std::vector<std::string>> expressions(const Tape& tape);

/// "3" or "-1/10" as a Coq rational.
std::string rational(const std::string& literal);

} // namespace ulpgauge::coq
