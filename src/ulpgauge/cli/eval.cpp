#include <fmt/core.h>

#include "ulpgauge/cli/kernel_flags.hpp"
#include "ulpgauge/io/table/reader.hpp"
#include "ulpgauge/measure/enclose.hpp"
#include "ulpgauge/measure/exact_orbit.hpp"
#include "ulpgauge/model/column_formats.hpp"
#include "ulpgauge/number/numeral.hpp"
#include "ulpgauge/study/build_log.hpp"
#include "ulpgauge/study/loop_limit.hpp"
#include "ulpgauge/study/results.hpp"
#include "ulpgauge/subjects/registry.hpp"
#include "ulpgauge/support/error.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge::cli {
namespace {

std::vector<std::string> header_of(const Kernel& kernel, bool encloses) {
  std::vector<std::string> header = columns_of(kernel.inputs);
  const std::vector<std::string> outputs = columns_of(kernel.outputs);
  header.insert(header.end(), outputs.begin(), outputs.end());
  for (const std::string& output : encloses ? outputs : std::vector<std::string>()) {
    header.push_back(output + "_lo");
    header.push_back(output + "_hi");
  }
  return header;
}

/// Gives whether the ends are as close as promised.
bool append_enclosures(ErrorEvaluator& evaluator, std::vector<std::string>& cells) {
  const EnclosedOutputs outputs = enclose_outputs(evaluator);
  for (const Interval& exact : outputs.exact) {
    const Interval& shown = exact.existence() == Existence::uncertain ? Interval::unknown() : exact;
    cells.push_back(to_hex(shown.lower().is_zero() ? Real() : shown.lower()));
    cells.push_back(to_hex(shown.upper().is_zero() ? Real() : shown.upper()));
  }
  return outputs.is_tight;
}

/// Empty if the row that the evaluator holds is all that was asked for.
std::string why_unresolved(const Kernel& kernel, const Format& format, std::span<const Real> inputs,
                           const ErrorEvaluator& evaluator, bool is_wide) {
  if (evaluator.is_past_loop_limit()) {
    return "unresolved: " + std::string(termination_causes);
  }
  const Iteration* const iteration = kernel.subject.as_iteration();
  const bool may_be_cut_short =
      iteration != nullptr && iteration->step.termination && evaluator.computed()[0].is_nan();
  const std::string obstacle =
      is_wide || may_be_cut_short ? orbit_obstacle(kernel, format, inputs) : "";
  if (!obstacle.empty()) {
    return "unresolved: " + obstacle;
  }
  return is_wide ? "the top precision cannot enclose this row tightly" : "";
}

int eval(const Arguments& arguments) {
  const ResolvedKernel resolved =
      resolve_kernel(arguments.text("KERNEL"), kernel_request(arguments));
  const Kernel& kernel = resolved.kernel;
  const Format format = arguments.format(kernel.default_format);
  if (resolved.build) {
    resolved.build->lift_limit();
  }
  const bool encloses = arguments.has("--enclose");
  const bool in_hex = arguments.has("--hex");
  const std::vector<TableColumn> columns = table_columns(kernel.inputs, format);
  TableReader table(arguments.text("TABLE"), columns, arguments.text("--columns"));
  ErrorEvaluator evaluator(kernel, format, {});
  const std::vector<Format> formats = output_formats(kernel, format);

  Outcome outcome = Outcome::as_expected;
  for (std::vector<Real> inputs; table.next(inputs);) {
    at_place(table.place(), [&] { evaluator.load(inputs); });
    if (const auto failure = BuildLog::take_latest()) {
      fmt::print(stderr, "ulpgauge: {}: {}\n", table.place(), failure->text());
      outcome = Outcome::open;
    }
    std::vector<std::string> cells;
    for (std::size_t k = 0; k < inputs.size(); ++k) {
      cells.push_back(in_hex && !columns[k].is_count ? to_hex(inputs[k])
                                                     : to_decimal(inputs[k], columns[k].format));
    }
    const std::vector<Real> outputs = evaluator.computed();
    for (std::size_t k = 0; k < outputs.size(); ++k) {
      cells.push_back(in_hex ? to_hex(outputs[k]) : to_decimal(outputs[k], formats[k]));
    }
    const bool is_wide = encloses && !append_enclosures(evaluator, cells);
    if (const std::string cause = why_unresolved(kernel, format, inputs, evaluator, is_wide);
        !cause.empty()) {
      fmt::print(stderr, "ulpgauge: {}: {}\n", table.place(), cause);
      outcome = Outcome::open;
    }
    if (table.row_number() == 1) {
      fmt::print("{}\n", join(header_of(kernel, encloses), ","));
    }
    fmt::print("{}\n", join(cells, ","));
  }
  fmt::print(stderr, "{}{}", resolved.notes, table.notes());
  return exit_code(outcome);
}

} // namespace

Verb eval_verb() {
  using enum Parameter::Kind;
  return {
      "eval", "Run a kernel on the rows of a table, and print inputs and outputs as CSV",
      with_kernel_flags(
          {{required, "KERNEL", kernel_help},
           {required, "TABLE", "A table with the kernel's input columns, or - for standard input"},
           {option, "--format", format_help},
           {option, "--columns", "Map the table's own column names to the kernel's"},
           {flag, "--hex", "Print C99 hex"},
           {flag, "--enclose", "Add OUTPUT_lo and OUTPUT_hi around each exact value"}}),
      eval};
}

} // namespace ulpgauge::cli
