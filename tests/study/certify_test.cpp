// `run --certify`, as a user runs it.
#include <fmt/core.h>

#include "prove/certificate/with_coq.hpp"
#include "ulpgauge/io/results_json.hpp"
#include "ulpgauge/support/text.hpp"

using namespace ulpgauge;
using testing::contains;

namespace {

struct Folder : testing::Scratch {
  /// An experiment on a core, whose claim has the lines given.
  void core(const std::string& stem, const std::string& text, const std::string& inputs,
            const std::string& claim = "base = '1'") const {
    write(stem + ".fpcore", text);
    write(stem + ".toml", fmt::format("title = 't'\nkernel = '{}.fpcore'\nsamples = 100\n[inputs]\n"
                                      "{}\n[[claim]]\nname = 'c'\n{}\n",
                                      stem, inputs, claim));
  }

  [[nodiscard]] ClaimResult claim(const std::string& stem) const {
    return results_from_json(read("results/" + stem + ".json"), stem).claims.at(0);
  }
};

} // namespace

BOOST_FIXTURE_TEST_SUITE(certify, Folder)

BOOST_AUTO_TEST_CASE(coq_proves_the_matrix_of_an_mrp, *testing::needs_coq_interval()) {
  const std::string file = testing::source_path("experiments/frames/mrp-to-dcm-bound.toml");
  const auto run = shell("ulpgauge run --certify --samples 100 " + shell_word(file));
  BOOST_TEST_INFO_SCOPE(run.out + run.err);
  BOOST_REQUIRE(run.code == 0);
  BOOST_TEST(claim("mrp-to-dcm-bound").proved_by == "coq");
  BOOST_TEST(claim("mrp-to-dcm-bound").proved_ulps.value() <= 6.51);
  BOOST_TEST(contains(run.out, "Coq confirms"));
}

BOOST_AUTO_TEST_CASE(coq_proves_five_cores_of_fpbench, *testing::needs_coq_interval()) {
  struct Core {
    std::string name;
    std::string text;
    std::string inputs;
    /// The best absolute bound that has been published.
    double bound;
  };
  const std::vector<Core> cores{
      {"rigidBody1", "(a b c) (- (- (- (- (* a b)) (* (* 2 b) c)) a) c)",
       "a = [-15, 15]\nb = [-15, 15]\nc = [-15, 15]", 2.13e-13},
      {"doppler1", "(u v t) (let ([s (+ 331.4 (* 0.6 t))]) (/ (* (- s) v) (* (+ s u) (+ s u))))",
       "u = [-100, 100]\nv = [20, 20000]\nt = [-30, 50]", 9.91e-14},
      {"turbine1",
       "(v w r) (- (- (+ 3 (/ 2 (* r r))) (/ (* (* 0.125 (- 3 (* 2 v))) (* (* (* w w) r) r))"
       " (- 1 v))) 4.5)",
       "v = [-4.5, -0.3]\nw = [0.4, 0.9]\nr = [3.8, 7.8]", 1.24e-14},
      {"verhulst", "(x) (/ (* 4 x) (+ 1 (/ x 1.11)))", "x = [0.1, 0.3]", 1.77e-16},
      {"predatorPrey", "(x) (/ (* (* 4 x) x) (+ 1 (* (/ x 1.11) (/ x 1.11))))", "x = [0.1, 0.3]",
       1.01e-16}};
  for (const auto& [name, text, inputs, bound] : cores) {
    core(name, "(FPCore " + text + ")", inputs,
         fmt::format("base = '1'\nulps = {}\nexpect = 'proved'", 1.1 * bound * 0x1p52));
  }
  const auto run = shell("ulpgauge run --certify *.toml");
  BOOST_TEST_INFO_SCOPE(run.out + run.err);
  BOOST_REQUIRE(run.code == 0);
  for (const Core& each : cores) {
    BOOST_TEST(claim(each.name).proved_by == "coq");
  }
}

BOOST_AUTO_TEST_CASE(the_certificate_is_kept_without_the_users_names,
                     *testing::needs_coq_interval()) {
  core("a b*)", "(FPCore (Qed y) :name \"*) Admitted.\" (* Qed y))", "Qed = [1, 2]\ny = [1, 2]");
  BOOST_REQUIRE(shell("ulpgauge run a*.toml").code == 0);
  BOOST_TEST(claim("a b*)").proved_by == "analyser");
  // Finished results are certified where they are, and only once.
  for (int pass = 0; pass < 2; ++pass) {
    BOOST_REQUIRE(shell("ulpgauge run --certify --resume a*.toml").code == 0);
    const ClaimResult result = claim("a b*)");
    BOOST_TEST(result.proved_by == "coq");
    BOOST_TEST(result.proof_detail.substr(result.proof_detail.find("Coq")) ==
               "Coq confirms this bound on 1 leaf, in a b*).certificates/claim_1.v");
  }
  core("plain", "(FPCore (x y) (* x y))", "x = [1, 2]\ny = [1, 2]");
  BOOST_REQUIRE(shell("ulpgauge run --certify plain.toml").code == 0);
  BOOST_TEST(read("results/a b*).certificates/claim_1.v") ==
             read("results/plain.certificates/claim_1.v"));
  for (const auto& [name, text] : certificate::checker_sources()) {
    BOOST_TEST(read(fmt::format("results/plain.certificates/{}.v", name)) == text);
  }
}

BOOST_AUTO_TEST_CASE(a_bound_that_coq_does_not_confirm_says_so, *testing::needs_coq_interval()) {
  // The analyser knows the actual error of 1 / 3, which is 1/12 ulps, and Coq allows 1/8.
  const std::string third = "(FPCore (x) (* (/ 1 3) x))";
  core("tight", third, "x = 1", "base = '1'\nulps = 0.1");
  core("roomy", third, "x = 1", "base = '1'\nulps = 0.2");
  core("libm", "(FPCore (x) (exp x))", "x = [0, 1]");
  core("flip", "(FPCore (x) (if (< (* 3 x) 1) 1 0))", "x = [0, 1]");
  const auto run = shell("ulpgauge run --certify *.toml");
  BOOST_REQUIRE(run.code == 0);
  BOOST_TEST(contains(run.out, "Coq confirms only 0.125 ulps, and not the analyser's 0.0834"));
  BOOST_TEST(claim("tight").proved_by == "analyser");
  BOOST_TEST(claim("tight").proved_ulps.value() < 0.1);
  BOOST_TEST(claim("roomy").proved_by == "coq");
  BOOST_TEST(claim("roomy").proved_ulps.value() == 0.125);
  for (const char* stem : {"libm", "flip"}) {
    BOOST_TEST(claim(stem).proved_by == "analyser");
    BOOST_TEST(contains(claim(stem).proof_detail, "Coq cannot check this bound"));
  }
}

BOOST_AUTO_TEST_CASE(a_missing_or_refusing_coq_proves_nothing) {
  core("e", "(FPCore (x) (* x x))", "x = [1, 2]");
  const auto run_with = [&](const std::string& coqc) {
    write("coqc", "#!/bin/sh\nfor file; do :; done\n" + coqc);
    return shell(
        "chmod +x coqc; ULPGAUGE_CACHE=cache PATH=$PWD:$PATH ulpgauge run --certify e.toml");
  };
  const auto missing = shell("p=$(command -v ulpgauge); PATH=$PWD \"$p\" run --certify e.toml");
  BOOST_TEST(missing.code == 2);
  BOOST_TEST(contains(missing.err, "--certify: coqc is not on the PATH"));

  const auto without_interval = run_with("exit 1");
  BOOST_TEST(without_interval.code == 2);
  BOOST_TEST(contains(without_interval.err, "libcoq-interval"));

  const auto refusing = run_with("[ $file != Certificate.v ] && touch -- ${file}o");
  BOOST_TEST(refusing.code == 0);
  BOOST_TEST(contains(refusing.out, "Coq did not accept e.certificates/claim_1.v"));
  BOOST_TEST(claim("e").proved_by == "analyser");
}

BOOST_AUTO_TEST_SUITE_END()
