// The parts of the report, as views for its templates.
#pragma once

#include "ulpgauge/report/page/outline.hpp"
#include "ulpgauge/report/tolerance.hpp"

namespace ulpgauge::report {

/// What was found: an overview, the tightest proved bounds, the findings and the statements.
void show_summary(View& page, const std::vector<Chapter>& chapters);

/// Which tolerance, and why: for each kernel, an answer for each set of formats that share one.
std::vector<View> advice_views(const std::vector<Chapter>& chapters);

View tolerance_view(const PasteTolerance& tolerance);

/// The claim must have an explanation. `name` starts that of its plot.
View explanation_view(const ClaimResult& claim, const std::string& name, PlotFiles& plots);

View claim_view(const Topic& topic, PlotFiles& plots);

} // namespace ulpgauge::report
