#include <functional>

#include "support/example_results.hpp"
#include "support/experiments.hpp"

using namespace ulpgauge;
using namespace ulpgauge::testing;

namespace {

/// Checks the exit code and a line of `compare`, on an example and on what `change` makes of it.
void check_change(const std::function<void(Results&)>& change, int code, const std::string& line,
                  const std::string& options = "") {
  const Scratch scratch;
  Results results = example_results();
  results.claims.at(0).proved_ulps = 8;
  results.findings = {{.name = "flip", .condition = "a < 0", .samples = 1000, .count = 10}};
  results.statements = {{.id = "S1", .name = "safe", .verdict = Verdict::held}};
  scratch.write("old.json", to_json(results));
  change(results);
  scratch.write("new.json", to_json(results));
  const Finished finished = scratch.shell("ulpgauge compare old.json new.json " + options);
  BOOST_TEST(finished.code == code, finished.out + finished.err);
  BOOST_TEST(contains(finished.out, line));
}

} // namespace

BOOST_AUTO_TEST_SUITE(compare_verb)

BOOST_AUTO_TEST_CASE(a_proved_bound_may_not_grow_or_vanish) {
  const auto grow = [](Results& r) { r.claims[0].proved_ulps = 8.5; };
  check_change(grow, 1, "the proved bound grew from 8 to 8.5 ulps");
  check_change(grow, 0, "1 change, 0 regressions", "--allow-growth 10");
  check_change([](Results& r) { r.claims[0].proved_ulps = 7; }, 0, "shrank from 8 to 7 ulps");
  check_change([](Results& r) { r.claims[0].proved_ulps.reset(); }, 1, "has vanished",
               "--allow-growth 10");
}

BOOST_AUTO_TEST_CASE(findings_are_compared_by_their_share_of_the_samples) {
  check_change([](Results& r) { r.findings[0].count = 11; }, 1,
               "finding flip: was met by 10 of 1,000 samples, and is now met by 11 of");
  check_change([](Results& r) { r.findings[0].undecided = 1; }, 1, "finding flip");
  check_change([](Results& r) { r.findings[0].samples = 2000; }, 0, "1 change");
  check_change([](Results& r) { r.findings[0].condition = "a<0"; }, 0, "0 changes");
  check_change([](Results& r) { r.findings[0].condition = "a<1"; }, 1, "its condition changed");
  check_change([](Results& r) { r.findings.clear(); }, 1, "finding flip: has vanished");
}

BOOST_AUTO_TEST_CASE(a_statement_may_not_weaken_or_vanish) {
  check_change([](Results& r) { r.statements[0].verdict = Verdict::refuted; }, 1,
               "statement S1 (safe): was held, and is now refuted");
  check_change([](Results& r) { r.statements[0].verdict = Verdict::proved; }, 0, "1 change");
  check_change([](Results& r) { r.statements.clear(); }, 1, "has vanished; it was held");
}

BOOST_AUTO_TEST_SUITE_END()
