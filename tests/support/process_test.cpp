#include "ulpgauge/support/process.hpp"

#include <csignal>

#include "support/harness.hpp"

using namespace ulpgauge;
using namespace ulpgauge::testing;
using namespace std::chrono_literals;

BOOST_AUTO_TEST_SUITE(processes)

BOOST_AUTO_TEST_CASE(a_command_gets_its_words_as_they_are_and_gives_all_that_it_printed) {
  BOOST_TEST(run_command({"printf", "%s|", "a b", "$HOME", "*", ""}, 60s).output ==
             "a b|$HOME|*||");
  const CommandResult result =
      run_command({"sh", "-c", "pwd; seq 100000 >&2; exit 3"}, 60s, "/usr");
  BOOST_TEST(result.output == "/usr\n");
  BOOST_TEST(result.errors.ends_with("\n100000\n"));
  BOOST_TEST(result.text() == "exited with code 3");
}

BOOST_AUTO_TEST_CASE(a_signal_a_time_limit_and_a_missing_program_are_told_apart) {
  BOOST_TEST(run_command({"sh", "-c", "kill -TERM $$"}, 60s).signal == SIGTERM);
  BOOST_TEST(run_command({"sleep", "60"}, 20ms).timed_out);
  BOOST_TEST(contains(refusal([] { run_command({"no-such-program"}, 1s); }), "cannot run"));
  BOOST_TEST(find_program("sh").has_value());
  BOOST_TEST(!find_program("no-such-program"));
}

BOOST_AUTO_TEST_SUITE_END()
