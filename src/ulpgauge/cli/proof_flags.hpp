// --libm-ulps, --fused and --effort, for the verbs that prove without an experiment.
#pragma once

#include "ulpgauge/cli/verb.hpp"
#include "ulpgauge/model/proof_options.hpp"

namespace ulpgauge::cli {

/// `parameters`, and then the three flags.
std::vector<Parameter> with_proof_flags(std::vector<Parameter> parameters);

/// Throws InputError.
ProofOptions proof_options_of(const Arguments& arguments);

} // namespace ulpgauge::cli
