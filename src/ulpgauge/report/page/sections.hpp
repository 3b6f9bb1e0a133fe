// The parts of the report, as views for its templates.
#pragma once

#include "ulpgauge/report/page/outline.hpp"

namespace ulpgauge::report {

/// What was found, in plain words.
void show_summary(View& page, const std::vector<Chapter>& chapters);

std::vector<View> statement_views(const std::vector<Chapter>& chapters);

/// Which tolerance, and why: for each kernel, a row for each format.
std::vector<View> advice_views(const std::vector<Chapter>& chapters);

View claim_view(const Topic& topic, Gallery& gallery);

} // namespace ulpgauge::report
