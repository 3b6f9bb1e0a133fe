#include "ulpgauge/study/check/check.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/core.h>

#include "ulpgauge/study/check/given.hpp"
#include "ulpgauge/study/run_trial.hpp"
#include "ulpgauge/study/verdict.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge::check {
namespace {

constexpr std::size_t passing_rows_shown = 3;

/// The rows to show, and those among them that printing could explain.
struct Selection {
  std::vector<const Row*> rows;
  std::set<std::uint64_t> excused;
  bool has_culprit = false;
};

Selection select_rows(const RowJudge& judge, const Scanned& scanned, const LostDigits& lost) {
  Selection selection;
  for (const RankedRow& row : scanned.worst) {
    if (row.rank >= exceeds_limit ||
        (scanned.failing.empty() && selection.rows.size() < passing_rows_shown)) {
      selection.rows.push_back(&row);
    }
  }
  selection.has_culprit = !scanned.failing.empty();
  if (!selection.has_culprit || (!lost.inputs && !lost.outputs)) {
    return selection;
  }
  PrintingTest printing(judge, lost);
  const auto is_culprit = [&](const Row& row) {
    if (!selection.excused.contains(row.number) && !printing.could_explain(row.cells)) {
      return true;
    }
    selection.excused.insert(row.number);
    return false;
  };
  selection.has_culprit = std::stable_partition(selection.rows.begin(), selection.rows.end(),
                                                [&](const Row* row) { return is_culprit(*row); }) !=
                          selection.rows.begin();
  if (!selection.has_culprit) {
    const auto culprit = std::find_if(scanned.failing.begin(), scanned.failing.end(), is_culprit);
    selection.has_culprit = culprit != scanned.failing.end();
    if (selection.has_culprit) {
      selection.rows.insert(selection.rows.begin(), &*culprit);
    }
  }
  return selection;
}

RowResult confirm(RowJudge& judge, const Row& row) {
  const Request& request = judge.request();
  const SampleError error = judge(row.cells);
  const ErrorEvaluator& evaluator = judge.evaluator();
  const FormatScope subject(request.format);
  const std::string& label = judge.trial().problem.criteria[0].terms[error.term].label;
  RowResult result{.number = row.number,
                   .error = {error.lo, error.hi},
                   .term = label,
                   .base = evaluator.unit(0, error.term) /
                           (request.criterion.in_ulps ? Interval::eps() : Interval(1))};
  const std::vector<std::string> names = columns_of(request.kernel->outputs);
  const std::vector<Real> computed = evaluator.computed();
  const std::vector<Interval> exact = evaluator.exact();
  result.outputs.resize(names.size());
  for (std::size_t k = 0; k < names.size(); ++k) {
    const auto [column, is_negated] = judge.arrangement().sources()[judge.input_count() + k];
    const std::size_t place = column - judge.input_count();
    result.outputs[place] = {names[place], is_negated ? -computed[k] : computed[k],
                             is_negated ? -exact[k] : exact[k]};
    result.term = names[k] == label ? names[place] : result.term;
  }
  return result;
}

std::vector<RowResult> explain_rows(RowJudge& judge, const Selection& selection, bool is_mixed_up) {
  const Request& request = judge.request();
  // Reasons are found by putting the kernel's outputs, which are in radians, in a row's place.
  Request given = request;
  given.own_outputs = false;
  RowJudge substitute(given);
  std::vector<RowResult> results;
  for (const Row* row : selection.rows) {
    RowResult& result = results.emplace_back(confirm(judge, *row));
    if (selection.excused.contains(row->number)) {
      result.reason = Reason::printing;
    } else if (selection.has_culprit) {
      result.reason = is_mixed_up || request.conventions.has(ConventionKind::degrees)
                          ? Reason::not_sought
                          : find_reason(substitute, row->cells, result.error.lo);
    }
  }
  return results;
}

void name_witness(const RowJudge& judge, const Row& row, const RowResult& confirmed,
                  ClaimResult& claim) {
  set_witness(judge.trial(), 0, judge.arrangement()(row.cells), claim);
  Witness& witness = *claim.worst;
  witness.output = confirmed.term;
  witness.found_by = "table";
  witness.row = row.number;
  witness.inputs.resize(judge.input_count());
  for (std::size_t at = 0; (at = witness.replay.find(given_prefix, at)) != std::string::npos;) {
    witness.replay.erase(at, given_prefix.size());
  }
  // The replayed row is rearranged already.
  Conventions left = judge.request().conventions;
  std::erase_if(left.stated, [](const Convention& c) { return c.kind != ConventionKind::degrees; });
  witness.replay += left.options();
}

std::string row_list(const std::vector<std::uint64_t>& rows, std::uint64_t total) {
  std::vector<std::string> numbers;
  numbers.reserve(rows.size());
  for (const std::uint64_t row : rows) {
    numbers.push_back(std::to_string(row));
  }
  return fmt::format("Row{} {}{}", total > 1 ? "s" : "", join(numbers, ", "),
                     total > rows.size() ? fmt::format(" and {} more", total - rows.size()) : "");
}

std::string on_digits(const LostDigits& lost, bool is_undecided) {
  const Digits& digits = lost.outputs ? *lost.outputs : *lost.inputs;
  const char* const side = !lost.inputs ? "outputs" : lost.outputs ? "numbers" : "inputs";
  return fmt::format(
      "The table's {0} have at most {1} significant digits, and the format needs {2}. That could "
      "explain {3}. Print inputs and outputs in hex (%a, std::hexfloat, float.hex) or with {2} "
      "digits (%.{2}g in C, Python and NumPy; {{:.{4}e}} in Rust; ES{5}.{4}E3 in Fortran).",
      side, digits.significant(), digits.needed(),
      is_undecided ? "the failures, so they are not blamed on the code"
                   : "some of the failures, but not all",
      digits.needed() - 1, digits.needed() + 8);
}

std::vector<std::string> remarks_on(const Result& result) {
  std::vector<std::string> remarks;
  for (const MixUp& mixup : result.mixups) {
    remarks.push_back(fmt::format("{} fits: {}. If that is meant, check with{}",
                                  remarks.empty() ? "A mix-up" : "This also", mixup.description,
                                  mixup.options));
  }
  std::map<Reason, std::vector<std::uint64_t>> by_reason;
  for (const RowResult& row : result.rows) {
    if (row.reason != Reason::not_sought && row.reason != Reason::printing) {
      by_reason[row.reason].push_back(row.number);
    }
  }
  for (auto& [reason, rows] : by_reason) {
    std::sort(rows.begin(), rows.end());
    remarks.push_back(fmt::format("{}: {}.", row_list(rows, rows.size()), explanation_of(reason)));
  }
  const ClaimResult& claim = result.claim;
  if (result.too_few_digits) {
    remarks.push_back(on_digits(*result.too_few_digits, claim.verdict == Verdict::undecided));
  }
  if (claim.excluded > 0) {
    remarks.push_back(row_list(result.excluded_rows, claim.excluded) +
                      ": excluded, and not passed: there is no exact value, or no finite base.");
  }
  if (claim.unresolved > 0) {
    remarks.push_back(row_list(result.unresolved_rows, claim.unresolved) +
                      ": unresolved: the top precision cannot place the error on either side of "
                      "the limit. A slightly different limit, or a base that is not zero, would.");
  }
  return remarks;
}

} // namespace

Result conclude(RowJudge& judge, const Scanned& scanned, const Digits& inputs,
                const Digits& outputs) {
  const CriterionTally& tally = scanned.tally;
  const LostDigits lost = judge.request().own_outputs
                              ? LostDigits()
                              : lost_digits_of(inputs, outputs, 2 * tally.exceeded > tally.counted);
  const Selection selection = select_rows(judge, scanned, lost);
  Result result{.claim = summarise(judge.trial(), 0, tally),
                .excluded_rows = scanned.excluded,
                .unresolved_rows = scanned.unresolved,
                .box = scanned.box};
  if (selection.has_culprit) {
    result.mixups = find_mixups(judge, scanned);
  }
  result.rows = explain_rows(judge, selection, !result.mixups.empty());
  if (!result.rows.empty()) {
    name_witness(judge, *selection.rows[0], result.rows[0], result.claim);
  }
  decide_verdict(result.claim);
  if (!selection.excused.empty()) {
    result.too_few_digits = lost;
    result.claim.verdict = selection.has_culprit ? result.claim.verdict : Verdict::undecided;
  }
  result.remarks = remarks_on(result);
  result.claim.note = join(result.remarks, "\n");
  return result;
}

} // namespace ulpgauge::check
