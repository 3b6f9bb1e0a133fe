// What a user may ask of a proof, in an experiment or by a flag. All throw InputError.
#pragma once

#include <string_view>

#include "ulpgauge/io/experiment/setting.hpp"
#include "ulpgauge/model/proof_options.hpp"

namespace ulpgauge {

/// From `libm_ulps`, `fused` and `[proof] effort`.
ProofOptions read_proof_options(const Setting& root);

double checked_libm_ulps(double ulps);
/// Whether `text` is "any", and not "none".
bool parse_fused(std::string_view text);
std::uint64_t checked_effort(std::uint64_t effort);

} // namespace ulpgauge
