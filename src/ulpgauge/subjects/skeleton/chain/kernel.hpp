// Chains, skin slots and skinned vertices as kernels. A chain is too long for a tape, so its
// subject and its reference are opaque.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "ulpgauge/measure/fast_filter.hpp"
#include "ulpgauge/model/kernel.hpp"
#include "ulpgauge/subjects/skeleton/chain/evaluation.hpp"

namespace ulpgauge::chain {

/// By Target.
std::vector<std::string> kernel_names();

/// `inputs` are the factor and then the source's. A kernel that compares two evaluations has
/// "_rescaled" after its name, so that nothing mistakes it for one against the exact value.
Kernel make_kernel(std::shared_ptr<const Setup> setup, std::vector<Group> inputs);

/// The fast filter for that kernel; it serves binary32 and binary64.
FastFilterFactory make_fast_filter(std::shared_ptr<const Setup> setup, const Kernel& own);

} // namespace ulpgauge::chain
