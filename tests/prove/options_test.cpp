// libm_ulps, fused and effort, from an experiment to its proofs.
#include "support/experiments.hpp"

using namespace ulpgauge;
using namespace ulpgauge::testing;

namespace {

Finished run_with(const Scratch& scratch, const std::string& settings) {
  scratch.write("f.fpcore",
                "(FPCore (x) :pre (<= 1 x 1.25) (let ([p (* x x)]) (+ (- p p) (exp (- x)))))");
  scratch.write("e.toml", "kernel = 'f.fpcore'\nsamples = 10\n"
                          "claim = [{ name = 'c', base = '1', ulps = 9, expect = 'proved' }]\n" +
                              settings);
  return scratch.shell("ulpgauge run e.toml --out .");
}

} // namespace

BOOST_AUTO_TEST_SUITE(proof_options)

BOOST_AUTO_TEST_CASE(each_case_of_a_study_gets_its_own_proof) {
  const Scratch scratch;
  const Finished run = run_with(
      scratch, "[vary]\nproof.effort = [2]\nfused = ['none', 'any']\nlibm_ulps = [0.5, 4]");
  BOOST_REQUIRE_MESSAGE(run.code == 0, run.err);
  const std::vector<ClaimResult> claims = read_results(scratch, "e.json").claims;
  BOOST_REQUIRE(claims.size() == 4U);
  // exp(-x) lies in [1/4, 1/2], where an ulp is eps / 4.
  BOOST_TEST(*claims[0].proved_ulps == 0.125);
  BOOST_TEST(*claims[1].proved_ulps == 1);
  BOOST_TEST(*claims[2].proved_ulps > 0.5);
  BOOST_TEST(*claims[3].proved_ulps > 1.5);
  BOOST_TEST(contains(claims[3].proof_detail, "err by 4 ulps; any product may be fused"));
}

BOOST_AUTO_TEST_CASE(a_bad_option_is_refused_at_its_line) {
  const Scratch scratch;
  for (const auto& [setting, cause] :
       std::vector<std::pair<std::string, std::string>>{{"libm_ulps = 0.49", "not by 0.49"},
                                                        {"fused = 'some'", "not 'some'"},
                                                        {"proof.effort = 0", "from 1 to 1000"},
                                                        {"proof.efort = 2", "effort"}}) {
    const Finished run = run_with(scratch, setting);
    BOOST_TEST(run.code == 2);
    BOOST_TEST(contains(run.err, "e.toml:4"));
    BOOST_TEST(contains(run.err, cause));
  }
}

BOOST_AUTO_TEST_SUITE_END()
