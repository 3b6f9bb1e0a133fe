// What `check` prints.
#pragma once

#include <cstddef>
#include <string>

#include "ulpgauge/study/check/check.hpp"

namespace ulpgauge::report {

/// The verdict, the worst rows, the worst one in full, and the remarks.
std::string check_text(const check::Request& request, const check::Result& result,
                       std::size_t rows_listed);

/// Says that the table, refuted as `checked`, meets the claim `other`, and how to check with that.
std::string remark_on_other_base(const ClaimResult& checked, const ClaimResult& other);

} // namespace ulpgauge::report
