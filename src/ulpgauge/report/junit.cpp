#include "ulpgauge/report/junit.hpp"

#include <fmt/core.h>

#include "ulpgauge/report/escape.hpp"
#include "ulpgauge/report/wording.hpp"

namespace ulpgauge {
namespace {

using namespace report;

std::string totals(std::span<const Results> experiments) {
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
  return fmt::format(R"(tests="{}" failures="{}" errors="{}" time="{:.3f}")", tests,
                     outcomes[Outcome::wrong], outcomes[Outcome::open], seconds);
}

std::string test_case(const ClaimResult& claim, const std::string& suite) {
  std::string details = fmt::format("{}. {}", name_of(claim.verdict), grounds_of(claim));
  std::string element = "system-out";
  std::string attributes;
  if (outcome_of(claim) != Outcome::as_expected) {
    element = outcome_of(claim) == Outcome::wrong ? "failure" : "error";
    attributes = fmt::format(R"( type="{}" message="{}")", name_of(claim.verdict),
                             xml_text(complaint_of(claim)));
    details +=
        claim.worst && !claim.worst->replay.empty() ? "\nReplay: " + claim.worst->replay : "";
  }
  return fmt::format(R"(    <testcase classname="{0}" name="{1}">
      <{2}{3}>{4}</{2}>
    </testcase>
)",
                     suite, xml_text(full_name(claim)), element, attributes, xml_text(details));
}

} // namespace

std::string junit_xml(std::span<const Results> experiments) {
  std::string xml = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";
  xml += fmt::format("<testsuites name=\"ulpgauge\" {}>\n", totals(experiments));
  for (const Results& results : experiments) {
    const std::string suite = xml_text(one_line(results.title));
    xml += fmt::format("  <testsuite name=\"{}\" {}>\n", suite, totals({&results, 1}));
    for (const ClaimResult& claim : results.claims) {
      xml += test_case(claim, suite);
    }
    xml += "  </testsuite>\n";
  }
  return xml + "</testsuites>\n";
}

} // namespace ulpgauge
