#include "ulpgauge/report/check_text.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "ulpgauge/model/column_formats.hpp"
#include "ulpgauge/number/numeral.hpp"
#include "ulpgauge/report/numbers.hpp"
#include "ulpgauge/report/text_table.hpp"
#include "ulpgauge/report/wording.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge::report {
namespace {

using check::RowResult;

std::string approximately(const Interval& value, int digits) {
  const PrecisionScope enough(4 * digits + 16);
  if (!value.is_bounded()) {
    return value.existence() == Existence::none ? "none" : "unknown";
  }
  return to_decimal(value.midpoint(), digits, MPFR_RNDN);
}

std::string headline(const ClaimResult& claim) {
  const std::string rows = counted(claim.samples, "row");
  if (!claim.ulps) {
    return fmt::format("{}, in {}", rows, measure_of(claim));
  }
  const std::string limit = allowance(claim, exactly(*claim.ulps));
  if (claim.exceeded > 0) {
    return fmt::format("{} of {} beyond {}", grouped(claim.exceeded), rows, limit);
  }
  return fmt::format("{} of {} within {}",
                     grouped(claim.samples - claim.excluded - claim.unresolved), rows, limit);
}

std::string row_lines(const check::Result& result, std::size_t most) {
  std::vector<TextRow> rows;
  for (const RowResult& row : std::span(result.rows).first(std::min(most, result.rows.size()))) {
    rows.push_back({fmt::format("row {}", row.number), row.term,
                    enclosure(row.error, result.claim.ulps) + " " + one_line(result.claim.unit),
                    std::string(name_of(row.reason))});
  }
  return text_table(rows, {{12}, {11}, {29}}, 1);
}

std::string in_full(const RowResult& row, const ClaimResult& claim,
                    std::span<const Format> formats) {
  std::vector<TextRow> rows{{"output", "computed", "exact"}};
  std::size_t width = 26;
  for (std::size_t k = 0; k < row.outputs.size(); ++k) {
    const RowResult::Output& output = row.outputs[k];
    const auto digits = static_cast<int>(mpfr_get_str_ndigits(10, formats[k].precision));
    rows.push_back({output.column, to_decimal(output.computed, digits, MPFR_RNDN),
                    approximately(output.exact, digits + 3)});
    width = std::max(width, rows.back()[1].size() + 1);
  }
  const std::string text =
      fmt::format("Row {} in full:\n", row.number) + text_table(rows, {{12}, {width}}, 1);
  return text + fmt::format("  {}: base {}, error {} {}\n", row.term, approximately(row.base, 6),
                            enclosure(row.error, claim.ulps), one_line(claim.unit));
}

} // namespace

std::string check_text(const check::Request& request, const check::Result& result,
                       std::size_t rows_listed) {
  const ClaimResult& claim = result.claim;
  std::string text =
      fmt::format("{}: {}\n  {} in {}{}{}\n", name_of(claim.verdict), headline(claim),
                  one_line(claim.kernel), claim.format, shell_words(request.conventions.options()),
                  request.own_outputs ? "; the outputs are ulpgauge's own" : "");
  if (claim.samples > 1 && !result.rows.empty() && rows_listed > 0) {
    text += "\nWorst rows:\n" + row_lines(result, rows_listed);
  }
  if (!result.rows.empty()) {
    text +=
        '\n' + in_full(result.rows.front(), claim, output_formats(*request.kernel, request.format));
  }
  text += result.remarks.empty() ? "" : '\n' + join(result.remarks, "\n") + '\n';
  return text;
}

std::string remark_on_other_base(const ClaimResult& checked, const ClaimResult& other) {
  const std::uint64_t rows = checked.samples - checked.excluded - checked.unresolved;
  return fmt::format(
      "The default base does not suit this table: the errors are no larger than rounding the "
      "inputs and the operations can explain. {} within --base {} --ulps {}",
      other.samples == rows ? "Every row that counts is"
                            : fmt::format("The first rows and the worst, {} of {}, are",
                                          grouped(other.samples), grouped(rows)),
      printable(shell_word(other.base)), exactly(*other.ulps));
}

} // namespace ulpgauge::report
