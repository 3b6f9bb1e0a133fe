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

BOOST_AUTO_TEST_SUITE_END()
