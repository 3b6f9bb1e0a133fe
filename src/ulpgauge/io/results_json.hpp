// Results as JSON (docs/results.md). Reading what was written gives the same results.
#pragma once

#include <string>
#include <string_view>

#include "ulpgauge/study/results.hpp"

namespace ulpgauge {

std::string to_json(const Results& results);
std::string to_json(const ClaimResult& claim);

/// `file` names the text in messages. Throws InputError.
Results results_from_json(std::string_view json, const std::string& file);

} // namespace ulpgauge
