// The parts that read one case of an experiment, after [vary] has been applied to its settings.
// All throw InputError.
#pragma once

#include <filesystem>
#include <functional>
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

/// Makes `kernel` the trial's, and reads the format and the inputs for it.
void read_problem_of(const Kernel& kernel, const CaseSource& source, Trial& trial);

/// Sets a trial's kernel, format and domain. It is how io/ reaches subjects that it does not know.
using ProblemReader = std::function<void(const CaseSource&, Trial&)>;

} // namespace ulpgauge
