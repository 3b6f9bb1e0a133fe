#include "ulpgauge/report/junit.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "ulpgauge/report/page/view.hpp"
#include "ulpgauge/report/templates/templates.hpp"
#include "ulpgauge/report/wording.hpp"

namespace ulpgauge {
namespace {

using namespace report;

View totals(std::span<const Results> experiments) {
  std::size_t tests = 0;
  std::map<Outcome, std::size_t> outcomes;
  double seconds = 0;
  for (const Results& results : experiments) {
    tests += results.claims.size();
    seconds += results.run.seconds;
    for (const ClaimResult& claim : results.claims) {
      ++outcomes[outcome_of(claim)];
    }
  }
  return View()
      .text("tests", std::to_string(tests))
      .text("failures", std::to_string(outcomes[Outcome::wrong]))
      .text("errors", std::to_string(outcomes[Outcome::open]))
      .text("time", fmt::format("{:.3f}", seconds));
}

View test_case(const ClaimResult& claim) {
  std::string details = fmt::format("{}. {}", name_of(claim.verdict), grounds_of(claim));
  std::string element = "system-out";
  if (outcome_of(claim) != Outcome::as_expected) {
    element = outcome_of(claim) == Outcome::wrong ? "failure" : "error";
    details +=
        claim.worst && !claim.worst->replay.empty() ? "\nReplay: " + claim.worst->replay : "";
  }
  return View()
      .markup("element", element)
      .text("name", full_name(claim))
      .text("verdict", std::string(name_of(claim.verdict)))
      .text("complaint", complaint_of(claim))
      .text("details", details);
}

} // namespace

std::string junit_xml(std::span<const Results> experiments) {
  std::vector<View> suites;
  for (const Results& results : experiments) {
    std::vector<View> cases(results.claims.size());
    std::transform(results.claims.begin(), results.claims.end(), cases.begin(), test_case);
    suites.push_back(
        totals({&results, 1}).text("suite", one_line(results.title)).list("cases", cases));
  }
  return render(templates::junit_xml, totals(experiments).list("suites", suites), Dialect::html);
}

} // namespace ulpgauge
