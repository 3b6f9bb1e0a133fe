#include "ulpgauge/subjects/rigid_body/output.hpp"

#include <fmt/core.h>

#include "ulpgauge/number/numeral.hpp"

namespace ulpgauge::trajectory {
namespace {

constexpr int csv_digits = 9;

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
