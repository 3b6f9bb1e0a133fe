#include "ulpgauge/support/text.hpp"

#include <boost/test/unit_test.hpp>

using namespace ulpgauge;

BOOST_AUTO_TEST_SUITE(message_text)

BOOST_AUTO_TEST_CASE(only_printable_utf8_is_left_unescaped) {
  BOOST_TEST(printable("a \u00e9\u2212\U0001F680") == "a \u00e9\u2212\U0001F680");
  BOOST_TEST(printable("a\n\x7f\u0085") == R"(a\x0a\x7f\xc2\x85)");
  BOOST_TEST(printable("\u2028\uffff") == R"(\xe2\x80\xa8\xef\xbf\xbf)");
  // An overlong form, a surrogate, a code past U+10FFFF, and a character that is cut short.
  BOOST_TEST(printable("\xc0\xaf \xed\xa0\x80 \xf4\x90\x80\x80 \xe2\x88") ==
             R"(\xc0\xaf \xed\xa0\x80 \xf4\x90\x80\x80 \xe2\x88)");
}

BOOST_AUTO_TEST_CASE(a_name_is_suggested_only_when_it_is_near) {
  const std::vector<std::string> few{"x", "STEP", "trajectory"};
  const auto advice = [](const std::string& name, const std::vector<std::string>& valid) {
    return unknown_name("key", name, valid).substr(("unknown key " + quote(name)).size());
  };
  BOOST_TEST(advice("setp", few) == "; did you mean 'STEP'?");
  BOOST_TEST(advice("trajectories", few) == "; did you mean 'trajectory'?");
  BOOST_TEST(advice("quat_exq", {"quat_ext2", "quat_exp"}) == "; did you mean 'quat_exp'?");
  for (const char* far : {"x.fpcore", "y", "skip", ""}) {
    BOOST_TEST(advice(far, few) == "; expected 'x', 'STEP' or 'trajectory'");
  }
  BOOST_TEST(advice("x.fpcore", std::vector<std::string>(9, "trajectory")) == "");
  BOOST_TEST(advice("x", {}) == "");
}

BOOST_AUTO_TEST_SUITE_END()
