// What `bound` finds and prints for one core (docs/fpcore.md).
#pragma once

#include <string>

#include "ulpgauge/io/json_writer.hpp"
#include "ulpgauge/subjects/fpcore/core.hpp"

namespace ulpgauge::fpcore {

/// Fixes one argument from "NAME=VALUE", whatever :pre says. Throws InputError.
void fix_argument(const std::string& assignment, Core& core);

/// The claim of study/absolute_bound.hpp, for a core of `file`. That of an unsupported core has
/// only the reason, in `proof_detail`.
ClaimResult bound_core(const Core& core, const std::string& file);

std::string bound_text(const Core& core, const ClaimResult& claim);
json::Object bound_json(const Core& core, const ClaimResult& claim);

} // namespace ulpgauge::fpcore
