#include <cmath>

#include <fmt/core.h>

#include "support/experiments.hpp"
#include "ulpgauge/subjects/registry.hpp"

BOOST_AUTO_TEST_SUITE(formats_in_verbs)

namespace {

using namespace ulpgauge;
using namespace ulpgauge::testing;

/// The products 1e-20 * 1e-20 underflow in binary32; the second row has a subnormal input, and the
/// third is ordinary.
const std::string small_vectors = "aw,ax,ay,az,bw,bx,by,bz\n"
                                  "1e-20,0,0,0,1e-20,3e-20,0,0\n"
                                  "1e-40,0,0,0,1e10,0,0,0\n"
                                  "0.5,0.25,0.1,0.7,0.3,0.2,0.9,0.4\n";

/// Checks what `quat_product` gives in one format, perhaps changed by awk, as if it were another.
Finished check_product(const std::string& made_in, const std::string& checked_in,
                       const std::string& change = "") {
  const Scratch scratch;
  scratch.write("in.csv", small_vectors);
  return scratch.shell(fmt::format(
      "ulpgauge eval quat_product in.csv --hex --format {} | awk -F, -v OFS=, '{} 1' | ulpgauge "
      "check quat_product - --base 'norm(a) * norm(b) + tiny' --ulps 4 --format {}",
      made_in, change, checked_in));
}

} // namespace

BOOST_AUTO_TEST_CASE(every_kernel_is_sampled_and_run_in_the_narrowest_and_widest_formats) {
  for (const Kernel& kernel : all_kernels()) {
    for (const char* format : {"binary16", "binary128"}) {
      const Finished run = Scratch().shell(
          fmt::format("ulpgauge sample {0} --samples 24 --format {1} | ulpgauge eval {0} - "
                      "--format {1}",
                      kernel.name, format));
      BOOST_TEST((run.code == 0 && std::ranges::count(run.out, '\n') == 25),
                 kernel.name << " in " << format << ": " << run.err);
    }
  }
}

BOOST_AUTO_TEST_CASE(decimal_tables_read_back_in_every_format) {
  for (const char* format :
       {"binary16", "bfloat16", "binary32-ftz", "binary80", "binary128", "float:6:20"}) {
    const Finished run = Scratch().shell(
        fmt::format("ulpgauge sample quat_product --samples 40 --format {0} | ulpgauge eval "
                    "quat_product - --format {0} | ulpgauge check quat_product - --format {0}",
                    format));
    BOOST_TEST(run.code == 0, run.out + run.err);
    BOOST_TEST(contains(run.out, std::string("quat_product in ") + format));
  }
}

BOOST_AUTO_TEST_CASE(a_table_holds_numbers_that_no_double_does) {
  const Scratch scratch;
  scratch.write("in.csv", "aw,ax,ay,az,bw,bx,by,bz,out_qw,out_qx,out_qy,out_qz\n"
                          "0x1p8000,0,0,0,0x3p8000,0,0,0,0x3p16000,0,0,0\n"
                          "0x1p-8000,0,0,0,0x1p-8000,0,0,0,0x1.000000000000001p-16000,0,0,0\n");
  const Finished run = scratch.shell(
      "ulpgauge check quat_product in.csv --format binary80 --base 'abs(out)' --ulps 7 --json");
  BOOST_TEST(run.code == 1);
  for (const char* part : {R"("lo": 8)", R"("row": 2)", R"("aw": "0x1p-8000")"}) {
    BOOST_TEST(contains(run.out, part));
  }
}

BOOST_AUTO_TEST_CASE(check_names_flushing_where_it_fits) {
  const Finished flushed = check_product("binary32-ftz", "binary32");
  BOOST_TEST(flushed.code == 1);
  BOOST_TEST(contains(flushed.out, "Rows 1, 2: flushing"));
  BOOST_TEST(contains(flushed.out, "give --format binary32-ftz"));
  const Finished stated = check_product("binary32-ftz", "binary32-ftz");
  BOOST_TEST(contains(stated.out, "Rows 1, 2: flushing"));
  BOOST_TEST(!contains(stated.out, "give --format"));
  BOOST_TEST(check_product("binary32", "binary32").code == 0);
}

BOOST_AUTO_TEST_CASE(check_does_not_blame_other_faults_on_flushing) {
  for (const char* change : {"NR == 4 { $9 = 0 }", "NR == 2 { $9 = \"0x1p-127\" }",
                             "NR == 3 { $9 = \"0x1p-98\" }", "NR == 2 { $9 = \"nan\" }"}) {
    const Finished wrong = check_product("binary32", "binary32", change);
    BOOST_TEST(wrong.code == 1, change);
    BOOST_TEST(!contains(wrong.out, "flushing"), change);
  }
}

BOOST_AUTO_TEST_CASE(no_theorem_on_gradual_underflow_proves_a_format_that_flushes) {
  const Scratch scratch;
  scratch.write("e.toml", "kernel = 'mat4_column'\nsamples = 200\n"
                          "[inputs]\na = [-1e-20, 1e-20]\nv = [-1e-20, 1e-20]\n"
                          "[vary]\nformat = ['binary32', 'binary32-ftz']\n"
                          "[[claim]]\nname = 'c'\nbase = 'abs(a) * abs(v) + tiny'\nulps = 5\n");
  BOOST_TEST(scratch.shell("ulpgauge run e.toml --out out").code == 1);
  const Results results = read_results(scratch, "out/e.json");
  BOOST_TEST(name_of(results.claims.at(0).verdict) == "proved");
  BOOST_TEST(name_of(results.claims.at(1).verdict) == "refuted");
  // Every product flushes, so at a corner of the box the whole sum of four is lost.
  const double end = std::nextafter(1e-20F, 0.0F);
  const double lost = 4 * end * end;
  BOOST_TEST(results.claims[1].proved_ulps.value_or(HUGE_VAL) >=
             lost / (0x1p-23 * (lost + 0x1p-126)));
}

BOOST_AUTO_TEST_CASE(inputs_that_overflow_a_short_format_are_refused) {
  const Scratch scratch;
  for (const char* rest : {"'force_at_site'\n[inputs]\npopulation = 'spread'\n",
                           "'chain'\n[inputs]\noffset = 1e6\n"}) {
    scratch.write("e.toml", fmt::format("format = 'binary16'\nsamples = 10\nkernel = {}"
                                        "[[claim]]\nname = 'c'\nbase = '1'\n",
                                        rest));
    const Finished run = scratch.shell("ulpgauge run e.toml");
    BOOST_TEST(run.code == 2);
    BOOST_TEST(contains(run.err, "overflows binary16"));
  }
}

BOOST_AUTO_TEST_CASE(a_trajectory_takes_any_inertia_of_its_format_but_only_a_doubles_step) {
  const std::string command = "ulpgauge trajectory --format binary128 --steps 2 --rate 1,2,3 "
                              "--inertia 4e400,9e400,12e400 --dt ";
  BOOST_TEST(Scratch().shell(command + "0.01").code == 0);
  BOOST_TEST(contains(Scratch().shell(command + "1e-400").err, "within the range of binary64"));
}

BOOST_AUTO_TEST_SUITE_END()
