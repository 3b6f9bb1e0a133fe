#include <cmath>

#include "support/experiments.hpp"

using namespace ulpgauge;
using namespace ulpgauge::testing;

BOOST_AUTO_TEST_SUITE(branches)

namespace {

const std::string gate =
    "(FPCore (x y z) :precision binary32 :pre (and (<= 1 x 12) (<= 1 y 12) (<= 1 z 12))"
    " (let ([n (sqrt (+ (+ (* x x) (* y y)) (* z z)))]) (if (> n 5) (/ x n) 0)))";

} // namespace

BOOST_AUTO_TEST_CASE(flips_are_told_from_smooth_error_and_can_be_left_out) {
  const Scratch scratch;
  scratch.write("gate.fpcore", gate);
  scratch.write("e.toml", "kernel = 'gate.fpcore'\nsamples = 1000\nsearch.evaluations = 8000\n"
                          "[[claim]]\nname = 'all'\nbase = '1'\nulps = 4\nexpect = 'refuted'\n"
                          "[[claim]]\nname = 'smooth'\nbase = '1'\nulps = 4\nbranches = 'stable'\n"
                          "[[statement]]\nname = 'accurate'\nheld = ['smooth']\n");
  const Finished finished = scratch.shell("ulpgauge run e.toml --threads 2 --junit j.xml");
  BOOST_TEST_REQUIRE(finished.code == 0, finished.out + finished.err);
  BOOST_TEST(scratch.shell("ulpgauge run e.toml --threads 1 --reference mpfr --out slow").code ==
             0);
  BOOST_TEST(outside_run(scratch, "results/e.json") == outside_run(scratch, "slow/e.json"));

  const std::vector<ClaimResult> claims = read_results(scratch, "results/e.json").claims;
  BOOST_TEST(claims.at(0).worst.value().flip.starts_with("less"));
  BOOST_TEST(claims[0].worst->error.lo > 1e6);
  BOOST_TEST((claims[0].verdict == Verdict::refuted));
  BOOST_TEST(claims[0].proved_ulps.value() <= 3 * claims[0].worst->error.lo);
  const Witness& smooth = claims[0].worst_stable.value();
  BOOST_TEST((smooth.error.lo > 0.5 && smooth.error.hi <= claims.at(1).proved_ulps.value()));
  BOOST_TEST((claims[1].verdict == Verdict::proved && claims[1].worst.value().flip.empty()));
  BOOST_TEST(claims[1].worst_flip.value().error.lo > 1e6);

  BOOST_TEST(contains(finished.out, "all: At the worst input, rounding flips"));
  BOOST_TEST(contains(finished.out, "(accurate): proved on stable branches"));
  BOOST_TEST(contains(scratch.read("j.xml"), "proved on stable branches"));
  BOOST_TEST(scratch.shell("ulpgauge report results").code == 0);
  for (const std::string page : {"results/index.html", "results/report.md"}) {
    for (const char* const part : {"1 proved on stable branches", "Witness without a flip",
                                   "Witness that is left out", "ulps of 1 on stable branches"}) {
      BOOST_TEST(contains(scratch.read(page), part));
    }
  }
}

BOOST_AUTO_TEST_CASE(the_samples_that_are_left_out_are_counted) {
  const Scratch scratch;
  // Rounding takes x + 1 to 1 for x up to eps / 2, and the last row fails the precondition.
  scratch.write("f.fpcore", "(FPCore (x) :pre (< -1 x 1) (if (< 1 (+ x 1)) 1 0))");
  scratch.write("rows.csv", "x\n1e-20\n0.5\n1e-17\n-1e-20\n2\n");
  scratch.write("e.toml", "kernel = 'f.fpcore'\nsamples = 5\ninputs.table = 'rows.csv'\n"
                          "[[claim]]\nbase = '1'\nulps = 1\nbranches = 'stable'\n");
  const Finished finished = scratch.shell("ulpgauge run e.toml");
  BOOST_TEST_REQUIRE(finished.code == 0, finished.out + finished.err);
  BOOST_TEST(contains(finished.out, "left out: 2 samples"));
  const ClaimResult claim = read_results(scratch, "results/e.json").claims.at(0);
  BOOST_TEST((claim.flipped == 2U && claim.excluded == 3U));
}

BOOST_AUTO_TEST_CASE(held_says_whether_a_branch_may_flip) {
  const Scratch scratch;
  scratch.write("gate.fpcore", gate);
  const std::string start = "kernel = 'gate.fpcore'\nsamples = 100\n"
                            "[[claim]]\nbase = 'max(abs(computed), 1)'\nulps = 4\n";
  scratch.write("near.toml", start);
  scratch.write("far.toml", start + "[inputs]\nx = [6, 12]\n");
  BOOST_TEST(contains(scratch.shell("ulpgauge run near.toml").out, "held (a branch may flip)"));
  BOOST_TEST(scratch.shell("ulpgauge run far.toml").code == 0);
  const ClaimResult far = read_results(scratch, "results/far.json").claims.at(0);
  BOOST_TEST((far.verdict == Verdict::held && far.may_flip.empty()));
}

BOOST_AUTO_TEST_CASE(a_bad_choice_of_branches_is_refused_at_its_line) {
  const Scratch scratch;
  scratch.write("word.toml", site_experiment + "[[claim]]\nbranches = 'stabel'\n");
  scratch.write("opaque.toml", "kernel = 'chain'\ninputs = { population = 'lever', depth = 3 }\n"
                               "[[claim]]\nbase = '1'\nbranches = 'stable'\n");
  for (const auto& [file, message] : {std::pair{"word", "word.toml:7: unknown kind of branches"},
                                      {"opaque", "opaque.toml:5: stable branches need"}}) {
    const Finished finished = scratch.shell(std::string("ulpgauge run ") + file + ".toml");
    BOOST_TEST(finished.code == 2);
    BOOST_TEST(contains(finished.err, message));
  }
}

BOOST_AUTO_TEST_SUITE_END()
