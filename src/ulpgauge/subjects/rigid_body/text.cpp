#include <cmath>

#include <fmt/core.h>

#include "ulpgauge/report/numbers.hpp"
#include "ulpgauge/report/text_table.hpp"
#include "ulpgauge/subjects/rigid_body/output.hpp"

namespace ulpgauge::trajectory {
namespace {

using namespace report;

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

std::string table(const std::vector<TextRow>& rows) {
  return text_table(rows, {{28}, {13, true}, {13, true}, {13, true}}, 0);
}

std::string at_most(const DoubleInterval& error) {
  return std::isinf(error.hi) && !std::isinf(error.lo) ? "undecided" : report::rounded_up(error.hi);
}

std::string gap_table(const TextRow& headings, const std::vector<Gap>& columns) {
  std::vector<TextRow> rows{headings};
  for (std::size_t k = 0; k < labels.size(); ++k) {
    rows.push_back({std::string(labels[k])});
    for (const Gap& gap : columns) {
      rows.back().push_back(at_most(gap.values[k]));
    }
  }
  return table(rows);
}

std::string attitude_lines(const History& history) {
  const std::size_t last = history.points.size() - 1;
  const std::size_t shown = std::min(last, most_points_shown);
  std::vector<TextRow> rows;
  for (std::size_t k = 1; k <= shown; ++k) {
    const Split& point = history.points[last * k / shown];
    rows.push_back({"step " + grouped(point.step), at_most(point.rounding[Quantity::attitude]),
                    at_most(point.truncation[Quantity::attitude]),
                    at_most(point.total[Quantity::attitude])});
  }
  return rows.empty() ? "" : "\n  Attitude along the run, in arcsec:\n" + table(rows);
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

std::string text_of(const History& history) {
  const Split& last = history.points.back();
  return fmt::format("{} of {} in {}, to t = {}\n", counted(last.step, "step"),
                     about(history.dt, 6), history.format.name(), about(last.time, 6)) +
         gap_table({"Error at the end, at most", "rounding", "truncation", "total"},
                   {last.rounding, last.truncation, last.total}) +
         attitude_lines(history) + advice(history);
}

std::string text_of(const LogSummary& summary) {
  return fmt::format("{}, with {} of q; the attitude is furthest off in row {}\n",
                     counted(summary.rows, "row"), counted(summary.sign_flips, "sign flip"),
                     summary.worst_row) +
         gap_table({"Error, at most", "last row", "any row"}, {summary.last, summary.peak}) +
         fmt::format("\n{}\n", open_loop_note);
}

std::string complaints(const std::string& prefix, const ClaimResult& attitude,
                       const std::optional<Loss>& loss, const std::string& point) {
  std::string text;
  if (loss) {
    text = fmt::format(
        "{}undecided from {} {}: {}\n", prefix, point, loss->from,
        loss->too_fast ? fmt::format("the body turns too far in one {} to be followed; shorter "
                                     "steps would decide it",
                                     point)
                       : fmt::format("the run is too sensitive to enclose in {} bits; a shorter "
                                     "run, a shorter step or a higher --max-bits may decide it",
                                     loss->precision));
  }
  if (attitude.verdict == Verdict::refuted) {
    text +=
        fmt::format("{}the attitude is off by at least {} arcsec, past the limit of {}\n", prefix,
                    rounded_down(attitude.worst->error.lo, attitude.ulps), *attitude.ulps);
  } else if (attitude.verdict == Verdict::undecided && !loss) {
    text += prefix + "undecided: the attitude's error is too near the limit to place\n";
  }
  return text;
}

} // namespace ulpgauge::trajectory
