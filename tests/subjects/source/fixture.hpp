// A folder of source files, and the program run on them.
#pragma once

#include "support/experiments.hpp"
#include "ulpgauge/subjects/source/lift.hpp"

namespace ulpgauge::testing {

inline boost::unit_test::precondition needs_lifter() {
  return boost::unit_test::precondition([](auto /*test*/) {
    boost::test_tools::assertion_result result(source::missing_for_lifting().empty());
    result.message() << source::missing_for_lifting();
    return result;
  });
}

struct Sources : Scratch {
  /// Gives all that it printed.
  std::string expect(const std::string& command, int code, const std::string& part = "") const {
    BOOST_TEST_INFO_SCOPE(command);
    const Finished done = shell(command);
    BOOST_TEST(done.code == code, done.code << ": " << done.out << done.err);
    BOOST_TEST(contains(done.out + done.err, part));
    return done.out + done.err;
  }

  /// Runs e.toml, with this text, into out/.
  Results run(const std::string& experiment, int code, const std::string& part = "") const {
    write("e.toml", experiment);
    expect("ulpgauge run e.toml --out out --threads 2", code, part);
    return read_results(*this, "out/e.json");
  }
};

} // namespace ulpgauge::testing
