#include <fmt/core.h>

#include "ulpgauge/cli/verb.hpp"
#include "ulpgauge/io/results_files.hpp"
#include "ulpgauge/report/numbers.hpp"
#include "ulpgauge/report/wording.hpp"
#include "ulpgauge/study/compare.hpp"
#include "ulpgauge/support/error.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge::cli {
namespace {

namespace fs = std::filesystem;
using namespace report;

/// Old and new results by file name. A side that lacks the file has no claims.
using Pairs = std::map<std::string, std::pair<Results, Results>>;

Pairs load_pairs(const fs::path& before, const fs::path& after) {
  Pairs pairs;
  if (fs::is_directory(before) && fs::is_directory(after)) {
    for (const fs::path& file : results_files_in(before)) {
      pairs[file.filename()].first = load_results(file);
    }
    for (const fs::path& file : results_files_in(after)) {
      pairs[file.filename()].second = load_results(file);
    }
    return pairs;
  }
  // As with diff, a folder beside a file stands for its file of that name.
  const fs::path old_file = fs::is_directory(before) ? before / after.filename() : before;
  const fs::path new_file = fs::is_directory(after) ? after / before.filename() : after;
  pairs[new_file.filename()] = {load_results(old_file), load_results(new_file)};
  return pairs;
}

std::string verdict_of(const ClaimResult& claim) {
  const std::string remark = remark_on(claim);
  return std::string(name_of(claim.verdict)) + (remark.empty() ? "" : " (" + remark + ")");
}

/// Each with the digits that tell it from the other.
std::string movement(const Change& change) {
  const DoubleInterval& from = change.before->worst->error;
  const DoubleInterval& to = change.after->worst->error;
  const bool grew = change.kind == Change::Kind::grew;
  const double between = grew ? from.hi / 2 + to.lo / 2 : to.hi / 2 + from.lo / 2;
  return fmt::format("the worst case {} from {} to {}", grew ? "grew" : "shrank",
                     enclosure(from, between), allowance(*change.after, enclosure(to, between)));
}

std::string what_happened(const Change& change) {
  switch (change.kind) {
  case Change::Kind::appeared: return "is new, and " + verdict_of(*change.after);
  case Change::Kind::vanished: return "has vanished; it was " + verdict_of(*change.before);
  case Change::Kind::verdict:
    return fmt::format("was {}, and is now {}", verdict_of(*change.before),
                       verdict_of(*change.after));
  case Change::Kind::incomparable:
    return change.after->worst
               ? "cannot be compared: its format, base, unit, error, outputs, abs or rel changed"
               : "cannot be compared: no sample counts now";
  default: return movement(change);
  }
}

int compare_results(const Arguments& arguments) {
  const double percent = arguments.number("--allow-growth").value_or(0);
  if (percent < 0) {
    throw InputError("--allow-growth", "a percentage cannot be negative");
  }
  std::uint64_t changed = 0;
  std::uint64_t regressions = 0;
  std::uint64_t cases = 0;
  for (const auto& [name, pair] : load_pairs(arguments.text("OLD"), arguments.text("NEW"))) {
    const auto& [before, after] = pair;
    const std::vector<Change> changes = compare(before, after, percent / 100);
    if (!changes.empty()) {
      const bool reseeded =
          before.seed != after.seed && !before.claims.empty() && !after.claims.empty();
      fmt::print("{}{}\n", printable(name), reseeded ? " (the seeds differ)" : "");
    }
    for (const Change& change : changes) {
      fmt::print("  {:12}{}: {}\n", change.is_regression ? "REGRESSION" : "change",
                 full_name(change.after != nullptr ? *change.after : *change.before),
                 what_happened(change));
      regressions += change.is_regression ? 1 : 0;
    }
    changed += changes.size();
    cases += after.claims.size();
  }
  fmt::print("{}, {}, {}.\n", counted(cases, "case"), counted(changed, "change"),
             counted(regressions, "regression"));
  return exit_code(regressions > 0 ? Outcome::wrong : Outcome::as_expected);
}

} // namespace

Verb compare_verb() {
  using Kind = Parameter::Kind;
  return {"compare",
          "Show what changed between two sets of results; exit with 1 on a regression",
          {{Kind::required, "OLD", "A results file, or a folder of them"},
           {Kind::required, "NEW", "The same, from the run to be judged"},
           {Kind::option, "--allow-growth", "The percentage by which a worst case may grow (0)"}},
          compare_results};
}

} // namespace ulpgauge::cli
