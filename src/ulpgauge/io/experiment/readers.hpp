// The parts that read one case of an experiment, after [vary] has been applied to its settings.
// All throw InputError.
#pragma once

#include <filesystem>
#include <optional>
#include <span>

#include "ulpgauge/io/experiment/setting.hpp"
#include "ulpgauge/study/trial.hpp"

namespace ulpgauge {

struct CaseSource {
  /// The file's top-level table.
  Setting root;
  /// Where its relative paths start.
  std::filesystem::path folder;
};

/// `format`, or the default given.
Format read_format(const CaseSource& source, const Format& fallback);

/// Sets the domain from [inputs], and notes the files read. The kernel and the format are set.
void read_inputs(const CaseSource& source, Trial& trial);

/// Applies `fault`, if there is one, to the trial's kernel.
void read_fault(const CaseSource& source, Trial& trial);

/// The kernel that `kernel` names if it is a core of an FPCore file, and otherwise nothing.
std::optional<Kernel> read_fpcore_kernel(const CaseSource& source, Trial& trial);

/// Sets the kernel, the format and the domain, and gives true, if the experiment is on chains or
/// on `models`. Claims are read afterwards, against the kernel set here.
bool read_chain_problem(const CaseSource& source, Trial& trial);

} // namespace ulpgauge
