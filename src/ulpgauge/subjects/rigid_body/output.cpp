#include "ulpgauge/subjects/rigid_body/output.hpp"

#include <cmath>
#include <utility>

#include <fmt/core.h>

#include "ulpgauge/number/numeral.hpp"

namespace ulpgauge::trajectory {
namespace {

using Kind = JsonTree::Kind;

constexpr int json_digits = 17;
constexpr int csv_digits = 9;

JsonTree text(std::string_view key, std::string_view value) {
  return {Kind::string, std::string(value), std::string(key), {}};
}

/// JSON has no infinity, so that is a string.
JsonTree number(std::string_view key, double value, std::string spelling) {
  return {std::isfinite(value) ? Kind::number : Kind::string,
          std::move(spelling),
          std::string(key),
          {}};
}

template <class Number> JsonTree number(std::string_view key, Number value) {
  return number(key, static_cast<double>(value), fmt::format("{}", value));
}

template <class Number> JsonTree number(std::string_view key, const std::optional<Number>& value) {
  return value ? number(key, *value) : JsonTree{Kind::null, {}, std::string(key), {}};
}

JsonTree object(std::string_view key, std::vector<JsonTree> members) {
  return {Kind::object, {}, std::string(key), std::move(members)};
}

JsonTree gap_tree(std::string_view key, const Gap& gap) {
  std::vector<JsonTree> members;
  for (std::size_t k = 0; k < gap.values.size(); ++k) {
    const auto [lo, hi] = gap.values[k];
    members.push_back(
        object(quantity_names[k], {number("lo", lo, to_decimal(lo, json_digits, MPFR_RNDD)),
                                   number("hi", hi, to_decimal(hi, json_digits, MPFR_RNDU))}));
  }
  return object(key, std::move(members));
}

JsonTree undecided_from(const std::optional<Loss>& loss) {
  return number("undecided_from", loss ? std::optional(loss->from) : std::nullopt);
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

JsonTree to_json_tree(const History& history) {
  const Split& last = history.points.back();
  std::vector<JsonTree> members{text("format", history.format.name()), number("dt", history.dt),
                                number("steps", last.step), undecided_from(history.loss),
                                number("crossover_dt", crossover_step(history))};
  for (const auto& [name, part] : split_parts) {
    members.push_back(gap_tree(name, last.*part));
  }
  return object("", std::move(members));
}

JsonTree to_json_tree(const LogSummary& summary) {
  return object("", {number("rows", summary.rows), number("sign_flips", summary.sign_flips),
                     number("worst_row", summary.worst_row), undecided_from(summary.loss),
                     text("note", open_loop_note), gap_tree("last", summary.last),
                     gap_tree("peak", summary.peak)});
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
