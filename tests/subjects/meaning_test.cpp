#include "support/experiments.hpp"

using namespace ulpgauge;
using namespace ulpgauge::testing;

namespace {

struct Cores : Scratch {
  Cores() {
    write("f.fpcore", "(FPCore (a b) :name \"minus\" (- a b))\n"
                      "(FPCore (b a) :name \"swapped\" (- a b))\n"
                      "(FPCore (x y) :name \"renamed\" :pre (< y x) (- x y))\n"
                      "(FPCore (a b) :name \"plus\" (+ a b))\n"
                      "(FPCore (x y z) :name \"three\" (- x y))\n");
  }

  [[nodiscard]] Finished check(const std::string& meaning, const std::string& row) const {
    return shell("ulpgauge check f.fpcore#minus --meaning f.fpcore#" + meaning + " --at " + row);
  }
};

} // namespace

BOOST_FIXTURE_TEST_SUITE(meanings, Cores)

BOOST_AUTO_TEST_CASE(columns_meet_by_name_and_else_by_position) {
  BOOST_TEST(check("swapped", "a=5,b=2").code == 0);
  BOOST_TEST(check("renamed", "a=5,b=2").code == 0);
  BOOST_TEST(check("plus", "a=5,b=2").code == 1);
  BOOST_TEST(contains(shell("ulpgauge list f.fpcore#minus --meaning f.fpcore#renamed").out,
                      "a = x, b = y"));
  BOOST_TEST(contains(check("three", "a=5,b=2").err,
                      "'minus' has 2 (a b), but its meaning 'three' has 3 (x y z)"));
}

BOOST_AUTO_TEST_CASE(the_precondition_of_a_meaning_excludes_samples) {
  BOOST_TEST(contains(check("renamed", "a=2,b=5").out, "excluded"));
}

BOOST_AUTO_TEST_CASE(a_replay_carries_the_meaning) {
  write("e.toml", "kernel = 'f.fpcore#minus'\nmeaning = 'f.fpcore#plus'\nsamples = 100\n"
                  "[inputs]\na = [1, 2]\nb = [1, 2]\n[[claim]]\nulps = 1\n");
  BOOST_TEST(shell("ulpgauge run e.toml --out .").code == 1);
  const Witness worst = read_results(*this, "e.json").claims.at(0).worst.value();
  BOOST_TEST(shell(worst.replay).code == 1, worst.replay);
}

BOOST_AUTO_TEST_CASE(flags_that_can_have_no_effect_are_refused) {
  for (const std::string flag : {"--build gcc", "--cflag=-DX", "--integer n=1", "--role q"}) {
    BOOST_TEST(shell("ulpgauge list quat_rotate " + flag).code == 2, flag);
  }
}

BOOST_AUTO_TEST_SUITE_END()
