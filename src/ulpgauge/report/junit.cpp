#include "ulpgauge/report/junit.hpp"

#include <map>
#include <set>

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

/// CI servers merge the tests that share a name, and may then hide a failure.
std::string unused_name(const std::string& wanted, std::set<std::string>& taken) {
  std::string name = wanted;
  for (int k = 2; !taken.insert(name).second; ++k) {
    name = fmt::format("{} #{}", wanted, k);
  }
  return name;
}

View test_case(const ClaimResult& claim, const std::string& name) {
  std::string details = fmt::format("{}. {}", verdict_of(claim), grounds_of(claim));
  std::string element = "system-out";
  if (outcome_of(claim) != Outcome::as_expected) {
    element = outcome_of(claim) == Outcome::wrong ? "failure" : "error";
    details +=
        claim.worst && !claim.worst->replay.empty() ? "\nReplay: " + claim.worst->replay : "";
  }
  return View()
      .markup("element", element)
      .text("name", name)
      .text("verdict", verdict_of(claim))
      .text("complaint", complaint_of(claim))
      .text("details", details);
}

} // namespace

std::string junit_xml(std::span<const Results> experiments) {
  std::multiset<std::string> titles;
  for (const Results& results : experiments) {
    titles.insert(one_line(results.title));
  }
  std::vector<View> suites;
  std::set<std::string> suite_names;
  for (const Results& results : experiments) {
    std::vector<View> cases;
    std::set<std::string> case_names;
    for (const ClaimResult& claim : results.claims) {
      cases.push_back(test_case(claim, unused_name(full_name(claim), case_names)));
    }
    std::string name = one_line(results.title);
    if (titles.count(name) > 1) {
      name += " (" + one_line(results.experiment.file) + ")";
    }
    suites.push_back(
        totals({&results, 1}).text("suite", unused_name(name, suite_names)).list("cases", cases));
  }
  return render(templates::junit_xml, totals(experiments).list("suites", suites), Dialect::html);
}

} // namespace ulpgauge
