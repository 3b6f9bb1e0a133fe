#include <fmt/core.h>

#include "support/harness.hpp"
#include "ulpgauge/number/numeral.hpp"
#include "ulpgauge/run/check_table.hpp"
#include "ulpgauge/subjects/registry.hpp"
#include "ulpgauge/support/text.hpp"

BOOST_AUTO_TEST_SUITE(check_verb)

namespace {

using namespace ulpgauge;
using namespace ulpgauge::testing;

std::string vectors(const std::string& kernel) {
  return source_path("tests/data/vectors/" + kernel + ".csv");
}

/// Runs `check` on sampled rows that the awk statements have changed; numbers keep 17 digits.
Finished check_changed(const std::string& kernel, const std::string& change,
                       const std::string& options = "", const std::string& making = "") {
  return Scratch().shell(
      fmt::format("ulpgauge sample {0} --samples 60 --ordinary {3} | ulpgauge eval {0} - {3} | awk "
                  "-F, -v OFS=, "
                  "-v CONVFMT=%.17g -v OFMT=%.17g 'NR > 1 {{ {1} }} 1' | ulpgauge check {0} - {2}",
                  kernel, change, options, making));
}

std::string printed_with(const std::string& format, int first, int last) {
  return fmt::format("for (k = {}; k <= {}; ++k) $k = sprintf(\"{}\", $k);", first, last, format);
}

void expect(const Finished& finished, int code, const std::string& part) {
  BOOST_TEST(finished.code == code, finished.out + finished.err);
  BOOST_TEST(contains(finished.out + finished.err, part));
}

} // namespace

BOOST_AUTO_TEST_CASE(real_outputs_pass_and_one_moved_by_64_ulps_does_not) {
  for (const std::string name : {"force_at_site", "mrp_to_dcm", "mat4_product", "mat4_column"}) {
    const check::Request request = check::default_request(find_kernel(name));
    const auto columns = check::row_columns(request);
    TableReader clean(vectors(name), columns);
    BOOST_TEST(name_of(check::check_table(request, clean).claim.verdict) == "held");

    check::RowJudge judge(request);
    TableReader source(vectors(name), columns);
    std::string text = join(columns_of(request.kernel->inputs), ",") + "," +
                       join(columns_of(request.kernel->outputs), ",");
    for (std::vector<Real> row; source.next(row);) {
      if (source.row_number() == 11) {
        judge(row);
        Real& output = row[judge.input_count()];
        output = output.to_double() + 64 * static_cast<double>(judge.evaluator().unit(0, 0));
      }
      for (const Real& cell : row) {
        text += (&cell == row.data() ? '\n' : ',') + to_hex(round_to(cell, request.format));
      }
    }
    TableReader moved(TableText{"moved", text}, columns);
    const check::Result result = check::check_table(request, moved);
    BOOST_TEST(name_of(result.claim.verdict) == "refuted");
    BOOST_TEST(result.claim.exceeded == 1);
    BOOST_TEST(result.claim.worst.value().row.value() == 11);
    BOOST_TEST(name_of(result.rows.at(0).reason) == "unexplained");
  }
}

BOOST_AUTO_TEST_CASE(the_real_programs_far_off_rows_are_named, *needs_shared()) {
  const Scratch scratch;
  const std::string folder = shared_path("data/vectors/");
  const Finished rotated =
      scratch.shell("ulpgauge check quat_rotate " + folder + "quat_rotate.csv");
  expect(rotated, 1, "Row 91: overflow");
  expect(rotated, 1, "Rows 31, 51: underflow");
  expect(scratch.shell("ulpgauge check rk4_step " + folder + "rk4_step.csv"), 1,
         "Rows 50, 175: underflow");
}

BOOST_AUTO_TEST_CASE(a_failing_row_gets_its_reason) {
  const Scratch scratch;
  const std::string rotate = "ulpgauge check quat_rotate --at vx=1,vy=2,vz=3,qy=0,qz=0,";
  expect(scratch.shell(rotate + "qw=1e200,qx=1e200"), 1, "Row 1: overflow");
  expect(scratch.shell(rotate + "qw=1e-200,qx=1e-200"), 1, "Row 1: underflow");
  expect(scratch.shell(
             "ulpgauge check inertia_solve --base 'norm(out)' --ulps 8 --at i00=0.31,"
             "i01=0.73,i02=0,i10=0.93,i11=2.1900000001,i12=0,i20=0,i21=0,i22=1,bx=1,by=2,bz=3"),
         1, "Row 1: conditioning:");
  expect(scratch.shell("ulpgauge sample quat_angle --samples 50 | ulpgauge eval quat_angle_naive - "
                       "| ulpgauge check quat_angle -"),
         1, ": textbook formula");
}

BOOST_AUTO_TEST_CASE(each_mixup_is_named_and_passes_once_it_is_stated) {
  const std::vector<std::array<std::string, 4>> cases{
      {"force_at_site", "$1=-$1; $2=-$2; $3=-$3", "the inverse", "--convention inverse"},
      {"mrp_to_dcm", "t=$5; $5=$7; $7=t; t=$6; $6=$10; $10=t; t=$9; $9=$11; $11=t", "transposed",
       "--convention column-major"},
      {"quat_rotate", "t=$1; $1=$2; $2=$3; $3=$4; $4=t", "scalar-last", "--convention scalar-last"},
      {"quat_rotate", "t=$1; $1=-$2; $2=-$3; $3=-$4; $4=t", ", and the inverse",
       "--convention scalar-last,inverse"},
      {"quat_exp", "if (NR % 2) for (k = 4; k <= 7; ++k) $k = -$k", "-q for q", "--as-rotations"},
      {"quat_to_mrp", "n = $5^2 + $6^2 + $7^2; $5 /= -n; $6 /= -n; $7 /= -n", "shadow set",
       "--as-rotations"},
      {"quat_to_euler", "if ($5 < 0) $5 += 2 * atan2(0, -1)", "other angles", "--as-rotations"},
      {"quat_angle", "$9 *= 180 / atan2(0, -1)", "degrees", "--convention degrees"},
      {"mat4_product",
       "for (m = 1; m < 48; m += 16) for (r = 0; r < 4; ++r) for (c = 0; c < r; ++c) "
       "{ t = $(m+4*r+c); $(m+4*r+c) = $(m+4*c+r); $(m+4*c+r) = t }",
       "column-major", "--convention column-major"}};
  for (const auto& [kernel, change, description, options] : cases) {
    const Finished found = check_changed(kernel, change);
    expect(found, 1, description);
    expect(found, 1, "check with " + options + "\n");
    expect(check_changed(kernel, change, options), 0, "held: 60 of 60");
  }
  expect(check_changed("force_at_site", printed_with("%.17g", 1, 9), "", "--format binary32"), 1,
         "computed in binary32");
  BOOST_TEST(!contains(check_changed("force_at_site", "$7 += 1").out, "mix-up"));
}

BOOST_AUTO_TEST_CASE(a_diagnosis_claims_no_more_than_the_table_shows) {
  const std::vector<std::array<std::string, 3>> cases{
      {"quat_between", "false-binary32", "textbook formula"},
      {"quat_log", "reason-not-rounding", "a table cannot show which"},
      {"matrix_to_quat --format binary32", "sign-hint", "check with --as-rotations\n"},
      {"quat_product", "last-line-cut-blamed-on-code", "Row 6: cut short"}};
  for (const auto& [kernel, file, diagnosis] : cases) {
    const Finished finished =
        Scratch().shell(fmt::format("ulpgauge check {} {}", kernel,
                                    source_path("tests/data/tables/" + file + ".csv").string()));
    expect(finished, 1, diagnosis);
    expect(finished, 1, "No tolerance is given");
  }
  // As far off as binary32 would be, but not binary32 numbers.
  BOOST_TEST(!contains(check_changed("force_at_site", "$7 *= 1 + 2^-24").out, "binary32"));
  expect(check_changed("force_at_site", "$7 += 1"), 1, "Rows 1, 2, 3, 4, 5, 6, 7, 8 and 52 more:");
}

BOOST_AUTO_TEST_CASE(code_that_assumes_unit_quaternions_is_recognised) {
  // v + 2 u x (u x v + w v), which is the rotation only if q = (w, u) has unit length.
  const std::string rotate = R"( | awk -F, -v OFS=, -v OFMT=%.17g '
      NR == 1 { print $0, "out_x,out_y,out_z"; next }
      { a = $3*$7 - $4*$6 + $1*$5; b = $4*$5 - $2*$7 + $1*$6; c = $2*$6 - $3*$5 + $1*$7
        print $0, $5 + 2*($3*c - $4*b), $6 + 2*($4*a - $2*c), $7 + 2*($2*b - $3*a) }
      ' | ulpgauge check quat_rotate -)";
  const std::string sample = "ulpgauge sample quat_rotate --samples 100";
  expect(Scratch().shell(sample + rotate), 1, "sample --unit-inputs");
  expect(Scratch().shell(sample + " --unit-inputs" + rotate), 0, "held: 100 of 100");
  // A product does not normalise, so the length of its inputs explains nothing.
  expect(Scratch().shell(
             "ulpgauge check quat_product --at "
             "aw=2,ax=0,ay=0,az=0,bw=1,bx=0,by=0,bz=0,out_qw=0x1p0,out_qx=0,out_qy=0,out_qz=0"),
         1, "unexplained");
}

BOOST_AUTO_TEST_CASE(every_verb_shows_the_notes_on_its_table) {
  const Scratch scratch;
  BOOST_REQUIRE_EQUAL(scratch
                          .shell("(ulpgauge sample propagate --samples 1 | ulpgauge eval propagate "
                                 "- && echo Total) > t.csv")
                          .code,
                      0);
  for (const std::string command : {"eval propagate", "check propagate --json", "trajectory --json",
                                    "trajectory --json --inertia 1,1,1 --dt 1 --log"}) {
    const Finished finished = scratch.shell("ulpgauge " + command + " t.csv");
    BOOST_TEST(finished.code == 0, command);
    BOOST_TEST(contains(finished.err, "t.csv:3: note: 'Total'"), command);
  }
}

BOOST_AUTO_TEST_CASE(too_few_digits_are_not_blamed_on_the_code) {
  for (const std::string& printing : {printed_with("%g", 1, 9), printed_with("%.4f", 1, 9),
                                      printed_with("%.12g", 7, 9), printed_with("%.10g", 1, 6)}) {
    expect(check_changed("force_at_site", printing), 3, "%.17g");
    expect(check_changed("force_at_site", "if (NR == 41) $8 += 0.1;" + printing, "--json"), 1,
           "\"row\": 40");
  }
  expect(check_changed("mat4_column", printed_with("%g", 1, 24)), 3, "%.9g");
  expect(check_changed("propagate", printed_with("%.10g", 1, 28) + "if (NR > 4) exit"), 3, "%.17g");
}

BOOST_AUTO_TEST_CASE(nan_never_passes) {
  expect(check_changed("force_at_site", "if (NR == 8) $9 = \"nan\"", "--ulps 1e300"), 1, "row 7 ");
  expect(check_changed("quat_exp", "if (NR == 8) $4 = \"-inf\"", "--as-rotations"), 1, "row 7 ");
  expect(check_changed("force_at_site", printed_with("%g", 1, 9) + "if (NR == 8) $9 = \"NaN\""), 1,
         "row 7 ");
}

BOOST_AUTO_TEST_CASE(a_tolerance_is_proved_only_where_a_proof_covers_the_table) {
  const Finished proved = check_changed("mat4_product", "");
  expect(proved, 0, "Proved by Coq");
  expect(proved, 0, "mat4_product_fma");
  expect(check_changed("mat4_product", "$33 += 1e-5", "--ulps 1e6"), 0, "not proved");
}

BOOST_AUTO_TEST_CASE(one_row_two_tables_and_bad_usage) {
  const Scratch scratch;
  // Every product of this quarter turn is exact.
  const std::string at = "ulpgauge check quat_product --at aw=1,ax=1,ay=0,az=0,bw=1,bx=1,by=0,bz=0";
  expect(scratch.shell(at), 0, "error 0 ulps");
  expect(scratch.shell(at + ",out_qw=0x1p-48,out_qx=2,out_qy=0,out_qz=0"), 1, "base 2, error");
  expect(scratch.shell(at + ",cx=1"), 2, "unknown column 'cx'");

  BOOST_REQUIRE_EQUAL(scratch
                          .shell("ulpgauge sample quat_log --samples 9 > in.csv && ulpgauge eval "
                                 "quat_log in.csv | cut -d, -f5- | sed 1s/out_x/rx/ > out.csv")
                          .code,
                      0);
  expect(scratch.shell("ulpgauge check quat_log in.csv out.csv --columns out_x=rx"), 0, "9 of 9");
  expect(scratch.shell("head -5 out.csv | ulpgauge check quat_log in.csv - --columns out_x=1"), 2,
         "in.csv:6: the table of outputs has no row");
  expect(scratch.shell("ulpgauge check quat_log in.csv"), 2, "in.csv:1: missing columns 'out_x'");
  expect(scratch.shell("ulpgauge check quat_log in.csv --own"), 0, "ulpgauge's own");
  expect(scratch.shell("ulpgauge check mat4_product in.csv --convention degrees"), 2, "fits none");
  expect(scratch.shell("truncate -s 65G big.csv && ulpgauge check quat_log big.csv"), 2,
         "big.csv: the file is past the limit");
}

BOOST_AUTO_TEST_CASE(a_negated_attitude_does_not_widen_the_base_of_a_trajectory) {
  const std::string at_rest =
      "ulpgauge check trajectory --as-rotations --at "
      "i00=1,i01=0,i02=0,i10=0,i11=2,i12=0,i20=0,i21=0,i22=2,qw=1,qx=1,qy=1,"
      "qz=1,wx=0,wy=0,wz=0,tx=0,ty=0,tz=0,dt=1,steps=2,out_wx=0,out_wy=0,out_wz=0,";
  expect(Scratch().shell(at_rest + "out_qw=-0x1p0,out_qx=0,out_qy=0,out_qz=0"), 1, "refuted");
  expect(Scratch().shell(at_rest + "out_qw=-0x1p-1,out_qx=-0.5,out_qy=-0.5,out_qz=-0.5"), 0,
         "held");
}

BOOST_AUTO_TEST_CASE(a_fused_build_is_not_blamed_where_the_exact_result_is_zero) {
  const Finished finished = Scratch().shell(
      "ulpgauge sample mat4_column --samples 40 | ulpgauge eval mat4_column_fma - --hex | "
      "ulpgauge check mat4_column - --base 'abs(out)' --ulps 100");
  expect(finished, 1, "conditioning");
  BOOST_TEST(!contains(finished.out, "unexplained"), finished.out);
}

BOOST_AUTO_TEST_CASE(two_logs_of_one_motion_agree_to_their_printed_digits, *needs_shared()) {
  const std::string logs = shared_path("data/attitude/scHoldTraj_rotating_");
  const Finished finished = Scratch().shell(fmt::format(
      "ulpgauge check quat_to_mrp {0}EP.csv {0}MRP.csv --columns "
      "qw=Beta0_1,qx=Beta1,qy=Beta2_1,qz=Beta3_1,out_s1=sigma1_1,out_s2=sigma2_1,out_s3=sigma3_1",
      logs));
  expect(finished, 3, "30 of 1,801 rows beyond 8 ulps");
  expect(finished, 3, "at most 15 significant digits");
}

BOOST_AUTO_TEST_SUITE_END()
