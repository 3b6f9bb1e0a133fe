// No claim may hold while an input that the same run tried refutes it.
#include <fmt/core.h>

#include "support/experiments.hpp"

using namespace ulpgauge;
using namespace ulpgauge::testing;

BOOST_AUTO_TEST_SUITE(shared_witnesses)

BOOST_AUTO_TEST_CASE(every_witness_is_tried_on_every_claim) {
  const Scratch scratch;
  // The second claim's own search stops at 3.85 ulps, and the third's witness gives it 4.14.
  scratch.write("e.toml", "kernel = 'force_at_site'\nsamples = 100\nsearch.evaluations = 2000\n"
                          "inputs = { s = [-1, 1], f = [-1, 1] }\n"
                          "[[claim]]\nbase = 'norm(f) + tiny'\n"
                          "[[claim]]\nbase = 'max(abs(f)) + tiny'\nulps = 4\naudit = true\n"
                          "[[claim]]\nbase = '1'\n");
  BOOST_TEST(scratch.shell("ulpgauge run e.toml --threads 2").code == 1);
  BOOST_TEST(scratch.shell("ulpgauge run e.toml --threads 1 --reference mpfr --out slow").code ==
             1);
  BOOST_TEST(outside_run(scratch, "results/e.json") == outside_run(scratch, "slow/e.json"));

  const std::vector<ClaimResult> claims = read_results(scratch, "results/e.json").claims;
  BOOST_TEST((claims.at(1).verdict == Verdict::refuted));
  BOOST_TEST(claims[1].audit.value().slack.hi < 1);
  for (const ClaimResult& finder : claims) {
    const std::string& replay = finder.worst.value().replay;
    for (const ClaimResult& claim : claims) {
      const Finished checked = scratch.shell(fmt::format(
          "ulpgauge check force_at_site --base '{}' --ulps {} {}", claim.base,
          claim.worst.value().error.hi * (1 + 2e-6), replay.substr(replay.find("--at"))));
      BOOST_TEST(checked.code == 0, checked.out + checked.err);
    }
  }
}

BOOST_AUTO_TEST_CASE(a_refutation_reaches_the_cases_that_differ_only_in_effort) {
  const Scratch scratch;
  scratch.write("e.toml", site_experiment +
                              "[vary]\nfault = ['none', 'zero']\nsamples = [1, 3000]\n"
                              "[[claim]]\nbase = 'abs(out)'\nulps = 100\n"
                              "[[claim]]\nbase = 'norm(f) + tiny'\nulps = 100\n");
  BOOST_TEST(scratch.shell("ulpgauge run e.toml").code == 1);
  const std::vector<ClaimResult> claims = read_results(scratch, "results/e.json").claims;
  BOOST_TEST(claims.at(0).exceeded == 0U);
  BOOST_TEST((claims[0].verdict == Verdict::refuted));
  BOOST_TEST((claims[0].worst->inputs == claims.at(2).worst->inputs));
  BOOST_TEST((claims[0].worst->place == Fields{{"samples", "3000"}}));
  // The faulty subject's refutation is not the sound one's, whose cases keep their own witnesses.
  BOOST_TEST((claims.at(5).verdict == Verdict::refuted));
  BOOST_TEST((claims[1].verdict != Verdict::refuted));
  BOOST_TEST((claims[3].verdict == Verdict::proved && !claims.at(7).proved_ulps));
  BOOST_TEST(claims[1].worst->error.hi < claims[3].worst->error.lo);
}

BOOST_AUTO_TEST_CASE(a_witness_is_tried_on_the_findings_too) {
  const Scratch scratch;
  // No sweep draws 1/2, but a search tries the middle of a range.
  scratch.write("f.fpcore",
                "(FPCore (x) :pre (<= 0 x 1) (if (== x 0.5) (/ 1 (- (+ x 1e-30) x)) x))");
  scratch.write("e.toml", "kernel = 'f.fpcore'\nsamples = 1000\nsearch.evaluations = 20000\n"
                          "claim = [{base = '1'}]\n"
                          "finding = [{name = 'far', count = 'not finite(computed)'}]\n"
                          "statement = [{name = 'never', unseen = 'far'}]\n");
  const Finished finished = scratch.shell("ulpgauge run e.toml --out .");
  BOOST_TEST_REQUIRE(finished.code == 0, finished.err);
  const Results results = read_results(scratch, "e.json");
  BOOST_TEST((results.findings.at(0).example == Fields{{"x", "0x1p-1"}}));
  BOOST_TEST((results.findings[0].count == 1 && results.findings[0].samples == 1001));
  BOOST_TEST(name_of(results.statements.at(0).verdict) == "refuted");
}

BOOST_AUTO_TEST_SUITE_END()
