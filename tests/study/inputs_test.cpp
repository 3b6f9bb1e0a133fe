// Proofs over populations, and inputs that carry error, from an experiment to its results.
#include "support/experiments.hpp"

using namespace ulpgauge;
using namespace ulpgauge::testing;

namespace {

struct Folder : Scratch {
  [[nodiscard]] Finished run(const std::string& text) const {
    write("e.toml", "samples = 200\n" + text);
    return shell("ulpgauge run e.toml --threads 1 --out .");
  }

  [[nodiscard]] std::vector<ClaimResult> claims(const std::string& text) const {
    const Finished finished = run(text);
    BOOST_TEST_REQUIRE(finished.code == 0, finished.out + finished.err);
    return read_results(*this, "e.json").claims;
  }
};

} // namespace

BOOST_FIXTURE_TEST_SUITE(population_proofs, Folder)

BOOST_AUTO_TEST_CASE(a_proof_is_about_its_own_case_and_says_what_it_covers) {
  // Both cases have the same kernel, base and box, and the second's box holds zero.
  const auto cases = claims("kernel = 'quat_normalise'\nclaim = [{ base = '1', ulps = 2 }]\n"
                            "inputs.q = 0\nvary.q = [{ population = 'rotations' }, [-1, 1]]");
  BOOST_TEST((cases.at(0).verdict == Verdict::proved));
  BOOST_TEST(contains(cases[0].proof_detail, "covers the population of 'q', and not the whole"));
  BOOST_TEST(!cases.at(1).proved_ulps);
  BOOST_TEST(!claims("kernel = 'quat_normalise'\nclaim = [{ base = '1' }]\n"
                     "inputs = { population = 'rotations', qz = [-1, 1] }")[0]
                  .proved_ulps);
}

BOOST_AUTO_TEST_CASE(the_box_is_enough_where_it_proves_the_claim) {
  const auto both =
      claims("kernel = 'mat4_product'\n"
             "inputs = { population = 'rigid', translation = 0 }\nclaim = ["
             "{ name = 'a', base = '1', ulps = 3 }, { name = 'b', base = '1', ulps = 2 }]");
  // Three products are at most 1. The two sums reach 2 and 3 in the box, and else just pass 1.
  BOOST_TEST(both.at(0).proved_ulps.value() == 3 * 0.25 + 0.5 + 1);
  BOOST_TEST(contains(both[0].proof_detail, "covers the whole box"));
  BOOST_TEST(both.at(1).proved_ulps.value() <= 3 * 0.25 + 2 * 0.5);
  BOOST_TEST(contains(both[1].proof_detail, "covers the population of 'a' and 'b'"));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_FIXTURE_TEST_SUITE(input_error, Folder)

BOOST_AUTO_TEST_CASE(the_search_and_the_proof_meet_at_the_closed_form) {
  // The difference is exact, so all the error is the inputs'. An ulp of these is eps.
  write("f.fpcore", "(FPCore (x y) :pre (and (<= 1 x 1.5) (<= 1 y 1.5)) (- x y))");
  const auto cases = claims(
      "kernel = 'f.fpcore'\nsearch.evaluations = 4000\nclaim = [{ base = '1' }]\n"
      "input_error = { x = { ulps = 0.5 }, y = { ulps = 1 } }\n"
      "vary.input_error.y = [{ ulps = 3 }, { rel = '0x1p-50' }, { abs = '0x1p-49', ulps = 1 }]");
  const std::array expected{0.5 + 3, 0.5 + 4 * 1.5, 0.5 + 8 + 1};
  for (std::size_t k = 0; k < expected.size(); ++k) {
    const Witness& worst = cases.at(k).worst.value();
    BOOST_TEST(cases[k].proved_ulps.value() == expected[k]);
    BOOST_TEST(worst.error.lo > 0.999 * expected[k]);
    BOOST_TEST(worst.inputs.at(3).first == "y_deviation");
    const Finished replayed = shell(worst.replay + " --json > c.txt; grep -A1 '\"worst\"' c.txt");
    const double again = std::stod(replayed.out.substr(replayed.out.find("\"lo\":") + 5));
    BOOST_TEST(again == worst.error.lo, boost::test_tools::tolerance(1e-12));
  }
  BOOST_TEST(contains(cases[0].proof_detail, "input error is included"));
  BOOST_TEST(shell("ulpgauge report .").code == 0);
}

BOOST_AUTO_TEST_CASE(an_ulp_is_that_of_the_columns_own_format) {
  const auto check = [&](const std::string& own, const std::string& subject,
                         const std::string& settings, double ulps) {
    write("f.fpcore",
          "(FPCore ((! :precision " + own + " x)) :precision " + subject + " (cast x))");
    const ClaimResult claim = claims(
        "kernel = 'f.fpcore'\nsearch.evaluations = 500\nclaim = [{ base = '1' }]\n" + settings)[0];
    BOOST_TEST(claim.worst.value().error.lo / ulps == 1, boost::test_tools::tolerance(1e-5));
    BOOST_TEST(claim.proved_ulps.value() >= ulps);
  };
  check("binary32", "binary64", "inputs.x = 3\ninput_error.x.ulps = 1", 0x1p-22 / 0x1p-52);
  check("binary32", "binary64", "inputs.x = 0\ninput_error.x.ulps = 1", 0x1p-149 / 0x1p-52);
  check("binary64", "binary32", "inputs.x = 0\ninput_error.x.ulps = '0x1p1000'", 0x1p-74 / 0x1p-23);
}

BOOST_AUTO_TEST_CASE(a_column_wins_over_its_group_and_no_theorem_applies) {
  write("rows.csv", "aw\n1\n");
  const ClaimResult claim =
      claims("kernel = 'quat_product'\nsearch.evaluations = 2000\n"
             "claim = [{ base = 'norm(a) * norm(b) + tiny' }]\n"
             "inputs = { table = 'rows.csv', ax = 0, ay = 0, az = 0, b = 0, bw = 1 }\n"
             "input_error = { aw = { ulps = 7 }, a = { ulps = 100 } }")[0];
  BOOST_TEST(claim.worst.value().error.lo == 7, boost::test_tools::tolerance(1e-5));
  BOOST_TEST((claim.proved_by == "analyser" && claim.proved_ulps.value() >= 7));
}

BOOST_AUTO_TEST_CASE(a_deviation_can_flip_a_branch) {
  write("f.fpcore", "(FPCore (x) :pre (<= 0 x 2) (if (< x 1) x 5))");
  const auto both = claims("kernel = 'f.fpcore'\ninput_error.x.abs = 0.25\nclaim = ["
                           "{ name = 'a', base = '1 / eps' },"
                           "{ name = 'b', base = '1 / eps', branches = 'stable' }]");
  BOOST_TEST((both.at(0).worst.value().flip.starts_with("less") && both[0].worst->error.lo > 4));
  BOOST_TEST((both.at(1).flipped > 0 && both[1].proved_ulps.value() == 0.25));
}

BOOST_AUTO_TEST_CASE(a_bad_error_is_refused_at_its_line) {
  for (const auto& [line, cause] : {std::pair{"g = { ulps = 1 }", "unknown input 'g'"},
                                    {"f = 0.5", "as in { ulps = 0.5 }"},
                                    {"f = { ulp = 1 }", "did you mean 'ulps'"},
                                    {"f = { abs = -1 }", "abs must not be negative"}}) {
    write("e.toml", site_experiment + "[[claim]]\n[input_error]\n" + line);
    const Finished finished = shell("ulpgauge run e.toml");
    BOOST_TEST(finished.code == 2);
    BOOST_TEST(contains(finished.err, "e.toml:8"));
    BOOST_TEST(contains(finished.err, cause));
  }
  for (const std::string flag : {"s", "s=1", "s=ulps:", "s=ulps:1,", "s=abs:inf", "t=abs:1"}) {
    const Finished finished = shell("ulpgauge check mrp_to_dcm --at s1=0 --input-error " + flag);
    BOOST_TEST((finished.code == 2 && contains(finished.err, "--input-error")), flag);
  }
}

BOOST_AUTO_TEST_SUITE_END()
