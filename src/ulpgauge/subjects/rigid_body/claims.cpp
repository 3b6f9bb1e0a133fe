#include "ulpgauge/subjects/rigid_body/claims.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>

#include <fmt/core.h>

#include "ulpgauge/number/numeral.hpp"
#include "ulpgauge/study/verdict.hpp"
#include "ulpgauge/subjects/rigid_body/output.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge::trajectory {
namespace {

void count_point(ClaimResult& claim, const DoubleInterval& error, bool is_lost,
                 const Witness& where) {
  ++claim.samples;
  claim.unresolved += is_lost && std::isinf(error.hi) && !std::isinf(error.lo) ? 1U : 0U;
  claim.exceeded += claim.ulps && error.lo > *claim.ulps ? 1U : 0U;
  const DoubleInterval before = claim.worst ? claim.worst->error : error;
  if (!claim.worst || error.lo > before.lo) {
    claim.worst = where;
  }
  claim.worst->error = max(before, error);
}

/// A command for the same motion, to which the number of steps is to be appended.
std::string command_for(const Scenario& scenario, const Format& format) {
  const auto in_hex = [](const auto& numbers) {
    std::vector<std::string> parts;
    std::ranges::transform(flatten(numbers), std::back_inserter(parts), to_hex);
    return join(parts, ",");
  };
  const Motion& motion = scenario.motion;
  return fmt::format("ulpgauge trajectory --format {} --inertia={} --attitude={} --rate={} "
                     "--torque={} --dt={} --steps=",
                     format.name(), in_hex(motion.inertia), in_hex(motion.start.q),
                     in_hex(motion.start.w), in_hex(motion.torque), to_hex(scenario.dt));
}

} // namespace

ErrorTrace::ErrorTrace(const std::string& part, const Format& format, std::optional<double> arcsec)
    : attitude_{.name = part + "-attitude",
                .format = format.name(),
                .base = "1",
                .error = part + " error of the attitude",
                .unit = "arcsec",
                .ulps = arcsec},
      rate_{.name = part + "-rate",
            .format = format.name(),
            .base = "1",
            .error = part + " error of a component of w",
            .unit = "units of w"},
      line_{part} {}

void ErrorTrace::add(double time, const Gap& gap, bool is_lost, const Witness& where) {
  const DoubleInterval& angle = gap[Quantity::attitude];
  count_point(attitude_, angle, is_lost, where);
  count_point(rate_, gap[Quantity::w], is_lost, where);
  // The first point is the starting state, which has no error.
  if (attitude_.samples == 1 || std::isinf(angle.hi)) {
    return;
  }
  std::vector<Series::Point>& points = line_.points;
  if (plotted_ == max_plotted * stride_) {
    for (std::size_t k = 0; k < max_plotted / 2; ++k) {
      points[k] = {points[2 * k + 1].x, "", max(points[2 * k].y, points[2 * k + 1].y)};
    }
    points.resize(max_plotted / 2);
    stride_ *= 2;
  }
  points.resize(plotted_++ / stride_ + 1);
  points.back() = {time, "", max(points.back().y, angle)};
}

void ErrorTrace::finish(Results& results) const {
  for (const ClaimResult* claim : {&attitude_, &rate_}) {
    decide_verdict(results.claims.emplace_back(*claim));
  }
  results.series.back().lines.push_back(line_);
}

Results start_results(const std::string& title, std::string_view description,
                      const Format& format) {
  return {.title = title,
          .description = std::string(description),
          .kernel = title,
          .format = format.name(),
          .series = {{"Error of the attitude", "time", "error (arcsec)"}}};
}

Results results_of(const Scenario& scenario, const History& history, std::optional<double> arcsec,
                   const std::string& source, std::optional<std::uint64_t> row) {
  const std::string command = command_for(scenario, history.format);
  Results results =
      start_results("RK4 (" + source + ")",
                    "The samples are evenly spaced steps. The steps between them are not examined.",
                    history.format);
  const auto add_part = [&](const char* name, Gap Split::*part, std::optional<double> limit) {
    ErrorTrace trace(name, history.format, limit);
    for (const Split& point : history.points) {
      const std::string step = std::to_string(point.step);
      trace.add(point.time, point.*part, history.loss && point.step >= history.loss->from,
                {.row = row, .place = {{"step", step}}, .replay = command + step});
    }
    trace.finish(results);
  };
  add_part("total", &Split::total, arcsec);
  add_part("rounding", &Split::rounding, {});
  add_part("truncation", &Split::truncation, {});
  results.claims.front().note = complaints("", results.claims.front(), history.loss, "step");
  if (row) {
    results.series.back().title += fmt::format(" in row {}", *row);
    for (ClaimResult& claim : results.claims) {
      claim.vary = {{"row", std::to_string(*row)}};
    }
  }
  return results;
}

void append(Results& table, const Results& row) {
  constexpr std::size_t max_plots = 10;
  if (table.claims.empty()) {
    table = row;
    return;
  }
  table.claims.insert(table.claims.end(), row.claims.begin(), row.claims.end());
  if (table.series.size() < max_plots) {
    table.series.push_back(row.series.front());
  }
}

} // namespace ulpgauge::trajectory
