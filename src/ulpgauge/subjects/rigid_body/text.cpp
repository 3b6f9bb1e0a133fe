#include "ulpgauge/subjects/rigid_body/text.hpp"

#include <cmath>

#include <fmt/core.h>

#include "ulpgauge/report/numbers.hpp"

namespace ulpgauge::report {
namespace {

using namespace trajectory;

constexpr std::size_t most_points_shown = 10;

constexpr std::array<std::string_view, quantity_names.size()> labels{"q, largest component",
                                                                     "w, largest component",
                                                                     "attitude, arcsec",
                                                                     "energy, relative",
                                                                     "momentum norm, relative",
                                                                     "inertial momentum, relative",
                                                                     "norm of q",
                                                                     "qw",
                                                                     "qx",
                                                                     "qy",
                                                                     "qz",
                                                                     "wx",
                                                                     "wy",
                                                                     "wz"};

std::string line(std::string_view label, const std::vector<std::string>& cells) {
  std::string text = fmt::format("  {:<28}", label);
  for (const std::string& cell : cells) {
    text += fmt::format("{:>13}", cell);
  }
  return text + '\n';
}

std::string at_most(const DoubleInterval& error) {
  return std::isinf(error.hi) && !std::isinf(error.lo) ? "undecided" : rounded_up(error.hi);
}

std::string gap_lines(const std::vector<Gap>& columns) {
  std::string text;
  for (std::size_t k = 0; k < labels.size(); ++k) {
    std::vector<std::string> cells;
    cells.reserve(columns.size());
    for (const Gap& gap : columns) {
      cells.push_back(at_most(gap.values[k]));
    }
    text += line(labels[k], cells);
  }
  return text;
}

std::string attitude_lines(const History& history) {
  const std::size_t last = history.points.size() - 1;
  const std::size_t shown = std::min(last, most_points_shown);
  std::string text;
  for (std::size_t k = 1; k <= shown; ++k) {
    const Split& point = history.points[last * k / shown];
    text += line("step " + grouped(point.step), {at_most(point.rounding[Quantity::attitude]),
                                                 at_most(point.truncation[Quantity::attitude]),
                                                 at_most(point.total[Quantity::attitude])});
  }
  return text.empty() ? text : "\n  Attitude along the run, in arcsec:\n" + text;
}

std::string advice(const History& history) {
  const std::optional<double> crossover = crossover_step(history);
  if (!crossover) {
    return "";
  }
  return fmt::format("\n  {} Rounding overtakes truncation below about dt = {} (an estimate).\n",
                     *crossover < std::abs(history.dt)
                         ? "Truncation dominates: a shorter step would help."
                         : "Rounding dominates: a wider format would help, and a shorter step not.",
                     about(*crossover, 2));
}

} // namespace

std::string describe(const History& history) {
  const Split& last = history.points.back();
  return fmt::format("{} of {} in {}, to t = {}\n", counted(last.step, "step"),
                     about(history.dt, 6), history.format.name(), about(last.time, 6)) +
         line("Error at the end, at most", {"rounding", "truncation", "total"}) +
         gap_lines({last.rounding, last.truncation, last.total}) + attitude_lines(history) +
         advice(history);
}

std::string describe(const LogSummary& summary) {
  return fmt::format("{}, with {} of q; the attitude is furthest off in row {}\n",
                     counted(summary.rows, "row"), counted(summary.sign_flips, "sign flip"),
                     summary.worst_row) +
         line("Error, at most", {"last row", "any row"}) + gap_lines({summary.last, summary.peak}) +
         fmt::format("\n{}\n", open_loop_note);
}

std::string describe(const Loss& loss, const std::string& unit) {
  return fmt::format("undecided from {} {}: {}\n", unit, loss.from,
                     loss.too_fast
                         ? fmt::format("the body turns too far in one {} to be followed; shorter "
                                       "steps would decide it",
                                       unit)
                         : fmt::format("the run is too sensitive to enclose in {} bits; a shorter "
                                       "run, a shorter step or a higher --max-bits may decide it",
                                       loss.precision));
}

} // namespace ulpgauge::report
