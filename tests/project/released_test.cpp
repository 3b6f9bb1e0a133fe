// Files that a release wrote must open, whole, in every later one. Never regenerate these.
#include <fmt/core.h>

#include "support/experiments.hpp"
#include "ulpgauge/io/files.hpp"
#include "ulpgauge/support/text.hpp"

using namespace ulpgauge;
using namespace ulpgauge::testing;

BOOST_AUTO_TEST_SUITE(released_formats)

BOOST_AUTO_TEST_CASE(results_of_schema_1_are_read_whole) {
  const std::string text = read_file(source_path("tests/data/released/stored.json"), 1U << 20U);
  BOOST_TEST(to_json(results_from_json(text, "stored.json")) == text);
}

BOOST_AUTO_TEST_CASE(a_checkpoint_of_format_1_resumes_to_the_stored_results) {
  const Scratch scratch;
  const Finished finished =
      scratch.shell(fmt::format("cp {}/* . && mkdir out && mv stored.checkpoint out && "
                                "ulpgauge run stored.toml --out out --resume",
                                shell_word(source_path("tests/data/released").string())));
  BOOST_TEST_REQUIRE(finished.code == 0, finished.err);
  BOOST_TEST(read_results(scratch, "out/stored.json").run.resumed_samples > 0U);
  BOOST_TEST(outside_run(scratch, "out/stored.json") == outside_run(scratch, "stored.json"));
}

BOOST_AUTO_TEST_SUITE_END()
