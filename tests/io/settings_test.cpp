#include <nlohmann/json.hpp>

#include "support/experiments.hpp"
#include "ulpgauge/io/experiment/setting.hpp"

using namespace ulpgauge;
using namespace ulpgauge::testing;

BOOST_AUTO_TEST_SUITE(experiment_settings)

namespace {

std::vector<ClaimResult> claims_of(const Scratch& scratch, const std::string& text) {
  scratch.write("e.toml", text);
  const Finished done = scratch.shell("ulpgauge run e.toml --out results");
  BOOST_TEST_REQUIRE(done.code != 2, done.err);
  return read_results(scratch, "results/e.json").claims;
}

} // namespace

BOOST_AUTO_TEST_CASE(a_number_keeps_its_exact_value_wherever_it_stands) {
  const Setting file = Setting::parse("\xef\xbb\xbf"
                                      "a = 0.299_999_999_999_999_98\r\n"
                                      "b = {'é→' = 1e3,\tc = [-0.10,-1.00000000000000000001E+2]}",
                                      "f");
  BOOST_TEST(file.at("a").literal() == "0.29999999999999998");
  BOOST_TEST(file.at("b").at("é→").literal() == "1000");
  BOOST_TEST(file.at("b").at("c").items()[0].literal() == "-0.1");
  BOOST_TEST(file.at("b").at("c").items()[1].literal() == "-1.00000000000000000001E+2");
  BOOST_TEST(contains(
      refusal([] { static_cast<void>(Setting::parse("a = -inf", "f").at("a").literal()); }),
      "must be a finite number, but is -inf"));
}

BOOST_AUTO_TEST_CASE(an_input_is_rounded_once) {
  const Scratch scratch;
  scratch.write("f.fpcore", "(FPCore (x) (* x 1))");
  const auto input_of = [&](const std::string& lines) {
    return claims_of(scratch, "kernel = 'f.fpcore'\nsamples = 1\n" + lines + "\n[[claim]]")
        .at(0)
        .worst->inputs.at(0)
        .second;
  };
  // This is just below 1 + 2^-24, and the shortest text of its double is just above.
  const std::string narrow = "format = 'binary32'\n";
  BOOST_TEST(input_of(narrow + "[inputs]\nx = 1.0000000596046447") == "0x1p+0");
  BOOST_TEST(input_of(narrow + "[vary]\nx = [1.0000000596046447]") == "0x1p+0");
  BOOST_TEST(input_of(narrow + "[vary]\nx = {from = 1.0000000596046447, to = 2, points = 2}") ==
             "0x1p+0");
  BOOST_TEST(input_of("[inputs]\nx = [0.29999999999999998, 0.30000000000000001]") ==
             "0x1.3333333333333p-2");
}

BOOST_AUTO_TEST_CASE(as_rotations_accepts_the_other_form_and_nothing_else) {
  const Scratch scratch;
  const auto verdict_of = [&](const std::string& kernel, const std::string& lines) {
    return claims_of(scratch, "kernel = '" + kernel + "'\nsamples = 100\n" + lines +
                                  "\n[inputs]\npopulation = 'rotations'\n[[claim]]\nulps = 8")
        .at(0)
        .verdict;
  };
  BOOST_TEST((verdict_of("quat_product", "fault = 'negated'") == Verdict::refuted));
  BOOST_TEST(
      (verdict_of("quat_product", "fault = 'negated'\nas_rotations = true") == Verdict::held));
  BOOST_TEST(
      (verdict_of("quat_log", "fault = 'negated'\nas_rotations = true") == Verdict::refuted));
  scratch.write("e.toml", "as_rotations = true\n" + site_experiment + "[[claim]]");
  BOOST_TEST(contains(scratch.shell("ulpgauge run e.toml").err, "e.toml:1: as_rotations needs"));
}

BOOST_AUTO_TEST_CASE(a_witness_replays_as_rotations) {
  const Scratch scratch;
  for (const std::string kernel : {"quat_to_mrp_naive", "quat_to_euler_naive"}) {
    const Witness worst = *claims_of(scratch, "kernel = '" + kernel +
                                                  "'\nsamples = 100\nas_rotations = true\n"
                                                  "[inputs]\npopulation = 'rotations'\n[[claim]]")
                               .at(0)
                               .worst;
    BOOST_TEST(contains(worst.replay, "--as-rotations"));
    const auto again = nlohmann::json::parse(scratch.shell(worst.replay + " --json").out);
    BOOST_TEST(again.at("worst").at("lo").get<double>() == worst.error.lo,
               boost::test_tools::tolerance(1e-13));
  }
}

BOOST_AUTO_TEST_SUITE_END()
