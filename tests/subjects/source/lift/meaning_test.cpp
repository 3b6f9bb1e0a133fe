// What the check of bits cannot show: a function's real meaning, and what a proof of it covers.
#include "subjects/source/fixture.hpp"

using namespace ulpgauge;
using namespace ulpgauge::testing;

namespace {

struct Function : Sources {
  void define(const std::string& text) const {
    write("f.c", "#include <assert.h>\n#include <math.h>\n" + text + "\n");
  }
  void define_body(const std::string& body) const { define("float f(float x) {\n" + body + " }"); }

  /// Runs a verb on f. Gives all that it printed.
  std::string gauge(const std::string& verb, const std::string& rest, int code,
                    const std::string& part) const {
    return expect("ULPGAUGE_CACHE=cache ulpgauge " + verb + " f.c#f " + rest, code, part);
  }
  void eval(const std::string& rows, const std::string& flags, int code,
            const std::string& part) const {
    write("t.csv", "x\n" + rows + "\n");
    gauge("eval", "t.csv " + flags, code, part);
  }
};

} // namespace

BOOST_FIXTURE_TEST_SUITE(meanings, Function, *needs_lifter())

BOOST_AUTO_TEST_CASE(another_format_may_decide_a_test_of_constants_otherwise) {
  // 257 is no bfloat16, and 65536 overflows binary16.
  for (const std::string test : {"t > 256", "(int)t == 257"}) {
    define_body("float t = 256; t += 1; return " + test + " ? x : 2 * x;");
    eval("1", "--format binary16", 0, "1,1\n");
    eval("1", "--format bfloat16", 3, "this format changes a test of constants");
  }
  define_body("float t = 256; return isinf(t * t) ? 0 : x;");
  eval("1", "--format binary16", 3, "1,nan\n");
}

BOOST_AUTO_TEST_CASE(a_loop_on_rounded_constants_is_left_to_the_analyser) {
  // Fused, 10 * 0.1 - 1 is positive, so the result is 4x and not 8x.
  define("double f(double x) { for (int i = 8; i * 0.1 - 1 <= 0; i++) x *= 2; return x; }");
  eval("1", "--enclose", 0, "1,8,0x1p+2,0x1p+2");
}

BOOST_AUTO_TEST_CASE(an_integer_that_rounds_keeps_its_value_in_the_meaning) {
  define_body("int n = 1 << 24; return x * (n + 1);");
  eval("1", "--enclose", 0, "1,16777216,0x1.000001p+24,0x1.000001p+24");
}

BOOST_AUTO_TEST_CASE(a_comparison_may_come_before_its_guard) {
  for (const std::string body : {"int big = sqrtf(x) > 1; return x > 0 && big ? x : 2 * x;",
                                 "return (sqrtf(x) > 1) | (x < 0) ? 2 * x : x;"}) {
    define_body(body);
    eval("-4", "--enclose", 0, "-4,-8,-0x1p+3,-0x1p+3");
  }
}

BOOST_AUTO_TEST_CASE(a_variable_has_no_value_on_a_path_that_does_not_set_it) {
  for (const std::string body :
       {"if (x > 1) return 2 * x; if (x < 1) return -1;",
        "float r; if (x > 1) r = 2 * x; return r;",
        "float r[2]; if (x > 1) r[1] = 2 * x; return r[1];",
        "float v[2] = {0, 2 * x}; int k; if (x > 1) k = 1; return v[k];"}) {
    define_body(body);
    eval("2\n1", "", 3, "2,4\n1,nan\n");
  }
  define_body("float r; if (x > 1) r = 2 * x; return x > 1 ? r : x;");
  eval("2\n1", "", 0, "2,4\n1,1\n");
}

BOOST_AUTO_TEST_CASE(a_failed_assertion_is_named) {
  define_body("assert(x > 0); return x * x;");
  write("t.csv", "x,out\n-1,1\n");
  gauge("check", "t.csv", 3, "an assertion fails");
  gauge("bound", "--at x=-1", 3, "an assertion fails");
}

BOOST_AUTO_TEST_CASE(what_is_assumed_of_the_caller_is_listed) {
  define("float gain = 2; void f(const float* a, float* r) { if (*a > 0) *r = *a * gain; }");
  const std::string text = gauge("list", "", 0, "Pointers are taken not to overlap.");
  BOOST_TEST(contains(text, "zero"));
  BOOST_TEST(contains(text, "'gain'"));

  define("static float table[4]; void fill(void) { for (int i = 0; i < 4; i++) table[i] = i; }\n"
         "float f(float x) { return table[3] * x; }");
  eval("1", "", 2, "f.c:4: the variable 'table', which 'fill' can change");
}

BOOST_AUTO_TEST_CASE(source_that_asks_for_fast_math_has_no_meaning) {
  const std::string function = "float f(float x) { return x + 1 - 1; }";
  for (const std::string request :
       {"#pragma GCC optimize(\"fast-math\")\n", "#pragma GCC optimize \"O2\", \"-Ofast\"\n",
        "__attribute__((__optimize__(\"-fassociative-math\"))) "}) {
    define(request + function);
    eval("1", "", 2, "f.c:3: a request for fast-math");
  }
  define("#pragma GCC optimize(\"no-fast-math\")\n// #pragma GCC optimize(\"Ofast\")\n" + function);
  eval("1", "", 0, "1,1\n");

  const std::string loop = "\n#pragma clang loop vectorize(enable)\nfor (int i = 0; i < 8; i++) ";
  define("void f(const float* a, float* s) {" + loop + "*s += a[i]; }");
  gauge("export", "", 2, "reorder a sum");
  define("float f(const float* a) { float s = 0;" + loop + "s += a[i]; return s; }");
  gauge("export", "", 2, "reorder a sum");
  define("void f(float* a) {" + loop + "a[i] += 1; }");
  gauge("export", "", 0, "(FPCore");
}

BOOST_AUTO_TEST_CASE(flags_that_could_not_be_followed_are_refused) {
  define_body("return x;");
  gauge("list", "--cflag=@flags", 2, "give the flags themselves");
  gauge("list", "--cflag=-MMD", 2, "leave it out");
  gauge("list", "--cflag=-mdaz-ftz", 2, "measure it with a `build`");
  gauge("list", "--cflag=-fno-fast-math --cflag=-Ifast-math", 0, "binary32");
}

BOOST_AUTO_TEST_SUITE_END()
