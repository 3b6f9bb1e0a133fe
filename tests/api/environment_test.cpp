// The library in a host program whose floating-point environment or flags are not the default.
#include <cfenv>
#include <functional>
#include <map>

#include <mpfr.h>
#ifdef __SSE2__
#include <pmmintrin.h>
#endif

#include "support/harness.hpp"
#include "ulpgauge/api/gauge.hpp"
#include "ulpgauge/run/platform.hpp"

using namespace ulpgauge;
using namespace ulpgauge::testing;

namespace {

using Changes = std::map<std::string, std::function<void()>>;

/// Each of these changes some results.
const Changes modes{
    {"upward", [] { std::fesetround(FE_UPWARD); }},
    {"downward", [] { std::fesetround(FE_DOWNWARD); }},
#ifdef __SSE2__
    {"SSE toward zero", [] { _MM_SET_ROUNDING_MODE(_MM_ROUND_TOWARD_ZERO); }},
    {"flush to zero", [] { _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON); }},
    {"subnormals are zero", [] { _mm_setcsr(_mm_getcsr() | _MM_DENORMALS_ZERO_ON); }},
#endif
};

std::vector<long> environment() {
  std::vector<long> state{std::fegetround(), fegetexcept(), mpfr_get_emin(), mpfr_get_emax()};
#ifdef __SSE2__
  state.push_back(_mm_getcsr());
#endif
  return state;
}

/// Normal and subnormal products, plus a subnormal constant.
Subject::Summary gauge_product(const std::string& folder) {
  const auto product = [](auto in) { return in[0] * in[1] + 0x1p-1070; };
  return Subject::from_template("product", {{"a"}, {"b"}}, product)
      .gauge("samples = 500\ninputs.a = [1e-160, 2e-160]\nvary.b = [1e-160, 0.3]\n"
             "claim = [{base = 'out + tiny', ulps = 1.1}, {base = 'out', ulps = 0.1, expect = "
             "'refuted'}]",
             folder);
}

void check_assertion_under_fast_math(const std::string& compiler) {
  const Scratch scratch;
  scratch.write("t.cpp", R"(#include <cstdlib>
#include <ulpgauge/api/assert.hpp>
using ulpgauge::within_ulps;
int main() {
  for (const char* text : {"nan", "-nan", "inf", "-inf"}) {
    const float bad = std::strtof(text, nullptr);
    if (within_ulps(bad, 1, 2, 1) || within_ulps(1.0, bad, 2, 1) || within_ulps(bad, bad, 2, 1) ||
        within_ulps(1.0, 9, bad, 1) || within_ulps(1.0, 9, 2, bad)) return 1;
  }
  if (within_ulps(std::numeric_limits<double>::quiet_NaN(), 1, 2, 1)) return 2;
  return within_ulps(1 + 0x1p-22F, 1, 2, 1) && !within_ulps(1 + 0x1p-22F, 1, 1, 1) ? 0 : 3;
})");
  const auto run = scratch.shell(compiler + " -std=c++20 -O2 -ffast-math t.cpp -I'" +
                                 source_path("src").string() + "' && ./a.out");
  BOOST_TEST(run.code == 0, "exit " << run.code << run.err);
}

} // namespace

BOOST_AUTO_TEST_SUITE(host_environment)

BOOST_AUTO_TEST_CASE(the_probe_sees_every_mode_and_start_up_resets_it) {
  for (const auto& [name, change] : modes) {
    change();
    BOOST_TEST(refusal(probe_arithmetic) != "(accepted)", name);
    BOOST_TEST(refusal(require_sound_arithmetic) == "(accepted)", name);
  }
}

BOOST_AUTO_TEST_CASE(gauge_gives_the_same_results_in_any_environment_and_restores_it) {
  const Scratch scratch;
  const Subject::Summary expected = gauge_product(scratch.path());
  BOOST_TEST(expected.exit_code == 0, expected.text);
  Changes changes = modes;
  changes["traps"] = [] {
    std::feclearexcept(FE_ALL_EXCEPT);
    feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW | FE_UNDERFLOW);
  };
  changes["MPFR's range"] = [] {
    mpfr_set_emin(-148);
    mpfr_set_emax(128);
  };
  for (const auto& [name, change] : changes) {
    change();
    const std::vector<long> before = environment();
    const std::string text = gauge_product(scratch.path()).text;
    const std::string cause =
        refusal([] { return Subject::from_template("?", {}, [](auto in) { return in[0]; }); });
    const std::vector<long> after = environment();
    require_sound_arithmetic();
    BOOST_TEST(contains(cause, "is not a name"));
    BOOST_TEST(text == expected.text, name << ": " << text);
    BOOST_TEST((after == before), name);
  }
}

BOOST_AUTO_TEST_CASE(compiled_code_that_leaves_a_mode_set_does_not_upset_the_reference) {
  const Scratch scratch;
  const auto verdicts = [&](int mode) {
    const auto rotate = [mode](const double* in, double* out) {
      std::copy_n(in + 4, 3, out);
      std::fesetround(mode);
    };
    const auto summary =
        Subject::from_function<double>("mine", "quat_rotate", rotate)
            .gauge("samples = 500\ninputs = {q = [-1, 1], v = [-1, 1]}\nclaim = [{base = '1'}]",
                   scratch.path());
    return std::pair(summary.text, summary.claims.at(0).worst_ulps);
  };
  BOOST_TEST((verdicts(FE_UPWARD) == verdicts(FE_TONEAREST)));
}

BOOST_AUTO_TEST_CASE(the_assertion_fails_nan_under_gccs_fast_math, *needs_program("g++")) {
  check_assertion_under_fast_math("g++");
}

BOOST_AUTO_TEST_CASE(the_assertion_fails_nan_under_clangs_fast_math, *needs_program("clang++-16")) {
  check_assertion_under_fast_math("clang++-16");
}

BOOST_AUTO_TEST_SUITE_END()
