// Checkpoint files: a journal, tied to the experiment that it came from (docs/long-runs.md).
#pragma once

#include <string>
#include <string_view>

#include "ulpgauge/run/journal.hpp"
#include "ulpgauge/study/results.hpp"

namespace ulpgauge {

std::string write_checkpoint(const Provenance& experiment, const Journal& journal);

/// Throws InputError, with the reason, if the text is damaged or comes from another experiment.
Journal read_checkpoint(const Provenance& experiment, std::string_view text);

} // namespace ulpgauge
