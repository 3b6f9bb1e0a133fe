// What `check` prints.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "ulpgauge/study/check/check.hpp"

namespace ulpgauge::report {

/// The verdict, the worst rows, the worst one in full, and the remarks.
std::string check_text(const check::Request& request, const check::Result& result,
                       std::size_t rows_listed);

/// A tolerance to paste, or why the table supports none.
std::string check_tolerance_text(const check::Request& request, const check::Result& result,
                                 const std::optional<check::TableProof>& proved);

} // namespace ulpgauge::report
