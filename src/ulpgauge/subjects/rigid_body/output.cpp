#include "ulpgauge/subjects/rigid_body/output.hpp"

#include <cmath>

#include <fmt/core.h>

#include "ulpgauge/number/numeral.hpp"
#include "ulpgauge/report/numbers.hpp"
#include "ulpgauge/report/text_table.hpp"

namespace ulpgauge::trajectory {
namespace {

using namespace report;

constexpr std::size_t most_points_shown = 10;
constexpr int csv_digits = 9;

/// Those of Quantity. A component goes by its name.
constexpr std::array<std::string_view, first_component> labels{"q, largest component",
                                                               "w, largest component",
                                                               "attitude, arcsec",
                                                               "energy, relative",
                                                               "momentum norm, relative",
                                                               "inertial momentum, relative",
                                                               "norm of q"};

std::string table(const std::vector<TextRow>& rows) {
  return text_table(rows, {{28}, {13, true}, {13, true}, {13, true}}, 0);
}

std::string at_most(const DoubleInterval& error) {
  return std::isinf(error.hi) && !std::isinf(error.lo) ? "undecided" : report::rounded_up(error.hi);
}

std::string gap_table(const TextRow& headings, const std::vector<Gap>& columns) {
  std::vector<TextRow> rows{headings};
  for (std::size_t k = 0; k < quantity_names.size(); ++k) {
    rows.push_back({std::string(k < labels.size() ? labels[k] : quantity_names[k])});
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

json::Object json_of(const Gap& gap) {
  json::Object field;
  for (std::size_t k = 0; k < gap.values.size(); ++k) {
    field(quantity_names[k], json::outward(gap.values[k]));
  }
  return field;
}

std::optional<std::uint64_t> undecided_from(const std::optional<Loss>& loss) {
  return loss ? std::optional(loss->from) : std::nullopt;
}

std::string csv_headings(std::string_view part) {
  std::string headings;
  for (const std::string_view name : quantity_names) {
    headings += fmt::format(",{0}_{1}_lo,{0}_{1}_hi", part, name);
  }
  return headings;
}

std::string csv_cells(const Gap& gap) {
  std::string cells;
  for (const auto& [lo, hi] : gap.values) {
    cells += fmt::format(",{},{}", to_decimal(lo, csv_digits, MPFR_RNDD),
                         to_decimal(hi, csv_digits, MPFR_RNDU));
  }
  return cells;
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
  } else if (attitude.verdict == Verdict::undecided && !loss && attitude.exceeded == 0) {
    text += prefix + "undecided: the attitude's error is too near the limit to place\n";
  }
  return text;
}

json::Text json_of(const History& history) {
  const Split& last = history.points.back();
  json::Object field;
  field("format", history.format.name())("dt", history.dt)("steps", last.step);
  field("undecided_from", undecided_from(history.loss))("crossover_dt", crossover_step(history));
  for (const auto& [name, part] : split_parts) {
    field(name, json_of(last.*part));
  }
  return field.text();
}

json::Text json_of(const LogSummary& summary) {
  json::Object field;
  field("rows", summary.rows)("sign_flips", summary.sign_flips)("worst_row", summary.worst_row);
  field("undecided_from", undecided_from(summary.loss))("note", open_loop_note);
  return field("last", json_of(summary.last))("peak", json_of(summary.peak)).text();
}

std::string history_csv_header() {
  std::string line = "row,step,time";
  for (const auto& [name, part] : split_parts) {
    line += csv_headings(name);
  }
  return line + '\n';
}

std::string history_csv_rows(std::size_t row, const History& history) {
  std::string lines;
  for (const Split& point : history.points) {
    lines += fmt::format("{},{},{}", row, point.step, point.time);
    for (const auto& [name, part] : split_parts) {
      lines += csv_cells(point.*part);
    }
    lines += '\n';
  }
  return lines;
}

std::string log_csv_header() { return "row,time" + csv_headings("total") + '\n'; }

std::string log_csv_row(std::uint64_t row, double time, const Gap& gap) {
  return fmt::format("{},{}{}\n", row, time, csv_cells(gap));
}

} // namespace ulpgauge::trajectory
