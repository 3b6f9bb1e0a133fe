#include "ulpgauge/report/explanation.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/core.h>

#include "ulpgauge/report/numbers.hpp"
#include "ulpgauge/report/text_table.hpp"
#include "ulpgauge/report/wording.hpp"
#include "ulpgauge/study/explain/causes.hpp"
#include "ulpgauge/support/map_vector.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge::report {
namespace {

using Entry = Explanation::Entry;

constexpr std::size_t rows_in_terminal = 8;
constexpr std::size_t terminal_width = 100;
/// A smaller share goes with the rest, and not in a row of its own.
constexpr double least_share = 0.005;

std::string percent(double share) {
  return share > 0 && share < least_share ? "<1%" : fmt::format("{:.0f}%", 100 * share);
}

std::string conditioning_of(const Explanation& explanation) {
  if (explanation.output.empty()) {
    return "";
  }
  const double instability = explanation.instability.value_or(0);
  if (!explanation.condition) {
    return "No condition number is known at this input.";
  }
  const std::string condition =
      std::isinf(*explanation.condition)
          ? "The exact value is 0, so the condition number is infinite"
          : "The problem's condition number is " + about(*explanation.condition);
  if (instability == 0 || std::isinf(instability)) {
    return condition + '.';
  }
  return fmt::format("{}, and the error is {} times what rounding the inputs and the result once "
                     "could cause.",
                     condition, about(instability, 2));
}

OperationRow row_of(const Entry& entry, std::string amount) {
  return {std::move(amount), one_line(entry.operation), one_line(entry.expression),
          entry.line == 0 ? "" : fmt::format("{}:{}", one_line(entry.file), entry.line),
          one_line(entry.source)};
}

std::vector<OperationRow> rows_of(std::span<const Entry> entries, std::size_t most) {
  return map_vector(entries.first(std::min(entries.size(), most)), [](const Entry& entry) {
    return row_of(
        entry,
        entry.bits ? fmt::format("{:.0f} bit{}", *entry.bits, *entry.bits < 1.5 ? "" : "s") : "");
  });
}

std::vector<OperationRow> rounding_rows(const Explanation& explanation, std::size_t most) {
  std::vector<OperationRow> rows;
  double rest = 1 - explanation.method_share;
  for (const Entry& entry : explanation.roundings) {
    if (rows.size() < most && entry.share >= least_share) {
      rows.push_back(row_of(entry, percent(entry.share)));
      rest -= entry.share;
    }
  }
  if (rest >= least_share && !explanation.roundings.empty()) {
    rows.push_back({.amount = percent(rest), .expression = "all other roundings"});
  }
  if (explanation.method_share >= least_share && !explanation.roundings.empty()) {
    rows.push_back({.amount = percent(explanation.method_share),
                    .expression = "would remain if nothing rounded"});
  }
  return rows;
}

std::string culprit_heading(const std::string& cause) {
  if (cause == causes::flip) {
    return "The test that real arithmetic decides the other way:";
  }
  return cause == causes::domain || cause == causes::singular ? "The operation that has no value:"
                                                              : "The " + one_line(cause) + ':';
}

std::string wrapped(const std::string& text) {
  std::string lines = text;
  for (std::size_t start = 0; lines.size() - start > terminal_width;) {
    const std::size_t space = lines.rfind(' ', start + terminal_width);
    if (space == std::string::npos || space < start) {
      break;
    }
    lines[space] = '\n';
    start = space + 1;
  }
  return lines.empty() ? "" : lines + '\n';
}

/// Each line of source comes once, above its operations.
std::string table_text(const OperationTable& table) {
  std::vector<TextRow> cells;
  for (const OperationRow& row : table.rows) {
    cells.push_back({row.amount, row.operation, row.expression});
  }
  const std::string aligned = text_table(cells, {{7, true}});
  std::string text = wrapped(table.heading);
  std::string place;
  std::size_t start = 0;
  for (const OperationRow& row : table.rows) {
    if (!row.place.empty() && row.place != place) {
      text += fmt::format("  {}{}{}\n", row.place, row.source.empty() ? "" : ": ", row.source);
    }
    place = row.place;
    const std::size_t end = aligned.find('\n', start) + 1;
    text += "  " + aligned.substr(start, end - start);
    start = end;
  }
  return text;
}

} // namespace

std::string values_of(const Explanation& explanation) {
  return explanation.output.empty()
             ? ""
             : one_line(fmt::format("{} is computed as {}, and its exact value is {}.",
                                    explanation.output, explanation.computed, explanation.exact));
}

std::string blame_of(const Explanation& explanation) {
  static const std::map<std::string, std::string> sentences{
      {causes::none, "There is no error here."},
      {causes::rounding,
       "Neither the formula nor the problem is at fault: this is ordinary rounding."},
      {causes::problem, "The problem is at fault, and not the formula."},
      {causes::formula, "The formula is at fault."},
      {causes::method,
       "The method is at fault: even in real arithmetic the subject is not its meaning."},
      {causes::inputs, "The error that the inputs carry is at fault, more than any rounding."},
      {causes::flip, "The formula is at fault: rounding flips a branch."},
      {causes::singular, "The formula is at fault: it has no value here, even in real arithmetic."},
      {causes::overflow, "A value overflows."},
      {causes::underflow, "A value underflows, and loses its digits."},
      {causes::domain, "The formula is at fault: rounding leaves an operation with no value."}};
  const auto found = sentences.find(explanation.cause);
  return found == sentences.end() ? "" : found->second;
}

std::string grounds_of(const Explanation& explanation) {
  std::vector<std::string> parts{conditioning_of(explanation), one_line(explanation.note)};
  std::erase(parts, "");
  return join(parts, " ");
}

std::string widening_of(const Explanation& explanation) {
  if (!explanation.widening) {
    return "";
  }
  const Explanation::Widening& widening = *explanation.widening;
  const bool was_infinite = explanation.computed == "nan" || explanation.computed.ends_with("inf");
  if (widening.count == 0) {
    return fmt::format(
        "Wider operations do not help: with all of them in {} bits, and the result "
        "rounded as before, {}.",
        widening.precision,
        was_infinite ? "it is still not finite"
                     : fmt::format("the error is {} of what it was", percent(widening.error_left)));
  }
  const std::string effect =
      was_infinite ? "makes the result finite"
                   : fmt::format("leaves {} of the error", percent(widening.error_left));
  return fmt::format("Widening {} to {} bits {}{}:", counted(widening.count, "operation"),
                     widening.precision, effect,
                     widening.count == 1  ? ""
                     : widening.is_fewest ? ", and no fewer will do"
                                          : ", though fewer might do");
}

std::vector<OperationTable> tables_of(const Explanation& explanation, std::size_t most_rows) {
  std::vector<OperationTable> tables;
  if (explanation.culprit) {
    tables.push_back({culprit_heading(explanation.cause), {row_of(*explanation.culprit, "")}});
  }
  tables.push_back({"Cancellations, with the bits that each loses:",
                    rows_of(explanation.cancellations, most_rows)});
  tables.push_back(
      {"Roundings, with each one's share of the error:", rounding_rows(explanation, most_rows)});
  if (explanation.widening) {
    std::vector<OperationRow> rows = rows_of(explanation.widening->operations, most_rows);
    rows.erase(std::unique(rows.begin(), rows.end()), rows.end());
    if (const std::uint64_t count = explanation.widening->count; count > rows.size()) {
      rows.push_back({.expression = fmt::format("and {} more", count - rows.size())});
    }
    tables.push_back({widening_of(explanation), rows});
  }
  std::erase_if(tables, [](const OperationTable& table) { return table.rows.empty(); });
  for (OperationTable& table : tables) {
    std::vector<OperationRow> rows;
    for (const auto& line : group_by(table.rows, [](const auto& row) { return row.place; })) {
      std::ranges::transform(line, std::back_inserter(rows), [](const auto* row) { return *row; });
    }
    table.rows = std::move(rows);
  }
  return tables;
}

std::string explanation_text(const Explanation& explanation) {
  std::string text = wrapped(values_of(explanation)) + '\n' +
                     wrapped(one_line(blame_of(explanation) + ' ' + grounds_of(explanation)));
  for (const OperationTable& table : tables_of(explanation, rows_in_terminal)) {
    text += '\n' + table_text(table);
  }
  if (explanation.widening && explanation.widening->count == 0) {
    text += '\n' + wrapped(widening_of(explanation));
  }
  return text;
}

} // namespace ulpgauge::report
