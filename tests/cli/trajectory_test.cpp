// `trajectory`, and the kernels over trajectories, as a user meets them.
#include <algorithm>
#include <cmath>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "support/harness.hpp"
#include "ulpgauge/io/table/reader.hpp"
#include "ulpgauge/kernels/dynamics/rigid_body.hpp"
#include "ulpgauge/number/numeral.hpp"
#include "ulpgauge/subjects/registry.hpp"

using namespace ulpgauge;
using namespace ulpgauge::testing;

namespace {

constexpr const char* header =
    "i00,i01,i02,i10,i11,i12,i20,i21,i22,qw,qx,qy,qz,wx,wy,wz,tx,ty,tz,dt,steps\n";
constexpr const char* tumbler = "ulpgauge trajectory --inertia 4,9,12 --rate 0.8,-0.5,0.35 ";

/// The text at a path of member names, in the first element if the document is a list.
std::string member(const std::string& json, std::initializer_list<std::string_view> path) {
  const auto document = nlohmann::json::parse(json);
  const nlohmann::json* at = document.is_array() ? &document.at(0) : &document;
  for (const std::string_view key : path) {
    at = &at->at(key);
  }
  return at->is_string() ? at->get<std::string>() : at->dump();
}

double number(const std::string& json, std::initializer_list<std::string_view> path) {
  return std::stod(member(json, path));
}

/// The tumbler at every tenth step of 1e-3, in rows of which each second pair has q negated.
std::string flipping_log(double torque) {
  const Mat3<double> inertia{{{4, 0, 0}, {0, 9, 0}, {0, 0, 12}}};
  AttitudeState<double> y{{1, 0, 0, 0}, {0.8, -0.5, 0.35}};
  std::string log = "Time,qw,qx,qy,qz,wx,wy,wz\n";
  for (int row = 0; row < 40; ++row) {
    const double sign = row % 4 < 2 ? 1 : -1;
    log += fmt::format("7.{:02},{},{},{},{},{},{},{}\n", row, sign * y.q.w, sign * y.q.x,
                       sign * y.q.y, sign * y.q.z, y.w[0], y.w[1], y.w[2]);
    y = propagate(inertia, y, {0, 0, torque}, 1e-3, 10);
  }
  return log;
}

} // namespace

BOOST_AUTO_TEST_SUITE(trajectory_verb)

BOOST_AUTO_TEST_CASE(propagate_matches_the_vectors_bit_for_bit, *needs_shared()) {
  const Kernel& kernel = find_kernel("propagate");
  std::vector<Group> groups = kernel.inputs;
  groups.insert(groups.end(), kernel.outputs.begin(), kernel.outputs.end());
  TableReader reader(shared_path("data/vectors/propagate.csv").string(),
                     table_columns(groups, Format::binary64()));
  for (std::vector<Real> row; reader.next(row);) {
    const auto inputs = std::span(row).first(21);
    const auto computed = kernel.subject.run(inputs, Format::binary64());
    for (std::size_t k = 0; k < computed.size(); ++k) {
      BOOST_TEST(to_hex(computed[k]) == to_hex(row[inputs.size() + k]));
    }
  }
}

BOOST_AUTO_TEST_CASE(a_singular_tensor_has_no_exact_value_and_a_zero_q_is_the_identity) {
  const KernelReference& reference = find_kernel("propagate").reference;
  std::vector<Real> inputs(21);
  inputs[13] = inputs[19] = 0.5;
  inputs[20] = 3.0;
  BOOST_TEST((reference.linked_inputs(inputs, {})[0].existence() == Existence::none));
  inputs[0] = inputs[4] = inputs[8] = 2.0;
  const Interval from_zero = reference.linked_inputs(inputs, {})[1];
  inputs[9] = 7.0;
  BOOST_TEST((from_zero.is_bounded() &&
              from_zero.lower() == reference.linked_inputs(inputs, {})[1].lower()));
  const KernelSubject& subject = find_kernel("propagate").subject;
  BOOST_TEST((subject.run(inputs, Format::mpfr(53)) == subject.run(inputs, Format::binary64())));
}

// A sphere turns q by atan2(im, re) of RK4's polynomial in a step, where the truth turns by dt / 2.
BOOST_AUTO_TEST_CASE(truncation_matches_the_closed_form_for_a_sphere) {
  const Scratch scratch;
  scratch.write("t.csv", std::string(header) + "2,0,0,0,2,0,0,0,2,1,0,0,0,0,0,1,0,0,0,0.5,8\n");
  const Finished run = scratch.shell("ulpgauge trajectory t.csv --json");
  BOOST_TEST(run.code == 0);
  const double h = 0.25;
  const double half_angle = 8 * std::atan2(h - h * h * h / 6, 1 - h * h / 2 + h * h * h * h / 24);
  const double expected = std::abs(std::cos(half_angle) - std::cos(2.0));
  // The closed form is evaluated in doubles, to a few ulps of 2.
  BOOST_TEST(std::abs(number(run.out, {"truncation", "q", "lo"}) - expected) < 0x1p-48);
  BOOST_TEST(std::abs(number(run.out, {"truncation", "q", "hi"}) - expected) < 0x1p-48);
  BOOST_TEST(number(run.out, {"rounding", "q", "hi"}) < 8 * 0x1p-51);
  BOOST_TEST(number(run.out, {"total", "w", "hi"}) == 0);
}

BOOST_AUTO_TEST_CASE(the_advised_step_separates_rounding_from_truncation) {
  const Scratch scratch;
  const auto run = [&](double dt) {
    return scratch
        .shell(fmt::format("{} --json --dt {} --steps {}", tumbler, dt, std::round(4 / dt)))
        .out;
  };
  const auto ratio = [&](double dt) {
    const std::string json = run(dt);
    return number(json, {"rounding", "q", "hi"}) / number(json, {"truncation", "q", "hi"});
  };
  const double advised = number(run(0.02), {"crossover_dt"});
  BOOST_TEST(ratio(advised * 3) < 1);
  BOOST_TEST(ratio(advised / 3) > 1);
}

BOOST_AUTO_TEST_CASE(it_writes_a_history_and_holds_a_limit) {
  const Scratch scratch;
  const std::string command = std::string(tumbler) + "--dt 0.01 --steps 100 --arcsec 1e-3 ";
  const Finished run = scratch.shell(command + "--points 4 --history h.csv");
  BOOST_TEST(run.code == 0);
  BOOST_TEST(contains(run.out, "Truncation dominates"));
  const std::string history = scratch.read("h.csv");
  BOOST_TEST(history.starts_with("row,step,time,rounding_q_lo,rounding_q_hi,"));
  BOOST_TEST(contains(history, "\n1,75,0.75,"));
  BOOST_TEST(std::count(history.begin(), history.end(), '\n') == 6);
  BOOST_TEST(scratch.shell(command + "--format binary32").code == 1);
  const Finished nowhere = scratch.shell(command + "--history h.csv/inside.csv");
  BOOST_TEST(nowhere.code == 2);
  BOOST_TEST(nowhere.out.empty());
}

BOOST_AUTO_TEST_CASE(a_sensitive_run_is_undecided_from_a_step) {
  const Scratch scratch;
  const std::string command =
      "ulpgauge trajectory --inertia 4,9,12 --rate 1e-30,1,0 --dt 0.25 --steps 500 --json";
  const Finished low = scratch.shell(command + " --max-bits 64");
  BOOST_TEST(low.code == 3);
  BOOST_TEST(contains(low.err, "undecided from step " + member(low.out, {"undecided_from"})));
  BOOST_TEST(member(low.out, {"total", "q", "hi"}) == "inf");
  BOOST_TEST(number(low.out, {"total", "q", "lo"}) == 0);
  BOOST_TEST(scratch.shell(command).code == 0);
  // RK4 diverges here, and nothing is followed any further.
  BOOST_TEST(scratch.shell(std::string(tumbler) + "--dt 50 --steps 1e8").code == 3);
}

BOOST_AUTO_TEST_CASE(bad_rows_are_refused_with_their_cause_before_any_is_run) {
  const Scratch scratch;
  const std::string slow = "4,0,0,0,9,0,0,0,12,1,0,0,0,1,1,1,0,0,0,0.01,100000000\n";
  for (const auto& [row, cause] : std::initializer_list<std::pair<const char*, const char*>>{
           {"4,0,0,0,-9,0,0,0,12,1,0,0,0,1,1,1,0,0,0,0.1,5", "not positive definite"},
           {"4,1,0,0,9,0,0,0,12,1,0,0,0,1,1,1,0,0,0,0.1,5", "not symmetric"},
           {"4,0,0,0,9,0,0,0,12,0,0,0,0,1,1,1,0,0,0,0.1,5", "quaternion is zero"},
           {"4,0,0,0,9,0,0,0,12,1,0,0,0,1,1,1,0,0,0,nan,5", "dt"},
           {"4,0,0,0,9,0,0,0,12,1,0,0,0,1,1,1,0,0,0,0.1,-5", "steps"},
           {"4,0,0,0,9,0,0,0,12,1,0,0,0,1,1,1,0,0,0,0.1,100000001", "limit of 100000000"}}) {
    scratch.write("t.csv", header + slow + row);
    const Finished run = scratch.shell("ulpgauge trajectory t.csv");
    BOOST_TEST(run.code == 2);
    BOOST_TEST(contains(run.err, "t.csv:3"));
    BOOST_TEST(contains(run.err, cause));
  }
  for (const char* flags :
       {"--dt inf --steps 1", "--dt 1 --steps=-1", "--dt 1", "t.csv",
        "--dt 1 --steps 1 --attitude 0,0,0,0", "--dt 1 --steps 1 --torque 1,2"}) {
    BOOST_TEST(scratch.shell(std::string(tumbler) + flags).code == 2, flags);
  }
}

BOOST_AUTO_TEST_CASE(a_log_is_judged_whatever_its_signs) {
  const Scratch scratch;
  scratch.write("log.csv", flipping_log(0.5));
  const std::string command = "ulpgauge trajectory --inertia 4,9,12 --arcsec 1e-6 --log ";
  const Finished right = scratch.shell(command + "log.csv --torque 0,0,0.5 --json");
  BOOST_TEST(right.code == 0);
  BOOST_TEST(number(right.out, {"sign_flips"}) == 19);
  BOOST_TEST(number(right.out, {"peak", "q", "hi"}) < 390 * 0x1p-52);
  BOOST_TEST(scratch.shell(command + "- --torque 0,0,0.5 --dt 0.01 < log.csv").code == 0);
  const Finished wrong = scratch.shell(command + "log.csv");
  BOOST_TEST(wrong.code == 1);
  BOOST_TEST(contains(wrong.out, "furthest off in row 40"));
  BOOST_TEST(contains(wrong.out, "closed-loop run"));
}

BOOST_AUTO_TEST_CASE(a_log_is_not_blamed_for_the_digits_that_it_lacks) {
  const std::string command = "ulpgauge trajectory --inertia 4,9,12 --arcsec 0.01 --log " +
                              source_path("tests/data/tables/log-6-digits-blamed.csv").string();
  const Finished right = Scratch().shell(command + " --torque 0,0,0.5");
  BOOST_TEST(right.code == 3);
  BOOST_TEST(contains(right.err, "at most 7 significant digits"));
  BOOST_TEST(Scratch().shell(command + " --torque 0,0,0.5001").code == 1);
}

BOOST_AUTO_TEST_CASE(a_nan_spoils_only_the_quantities_that_read_it) {
  const Scratch scratch;
  const auto judged = [&](const std::string& row) {
    scratch.write("log.csv", "time,qw,qx,qy,qz,wx,wy,wz\n0,1,0,0,0,0,0,0\n" + row);
    return scratch.shell("ulpgauge trajectory --inertia 4,9,12 --json --log log.csv").out;
  };
  const std::string bad_q = judged("1,1,nan,0,0,0,0.25,0\n");
  for (const char* quantity : {"q", "qx", "attitude_arcsec", "inertial_momentum", "q_norm"}) {
    BOOST_TEST(member(bad_q, {"peak", quantity, "lo"}) == "inf", quantity);
  }
  BOOST_TEST(number(bad_q, {"peak", "w", "lo"}) == 0.25);
  BOOST_TEST(number(bad_q, {"peak", "qw", "hi"}) == 0);
  const std::string bad_w = judged("1,-1,0,0,0,0,0,inf\n");
  for (const char* quantity : {"w", "wz", "energy", "momentum", "inertial_momentum"}) {
    BOOST_TEST(member(bad_w, {"peak", quantity, "lo"}) == "inf", quantity);
  }
  for (const char* quantity : {"q", "attitude_arcsec", "wx"}) {
    BOOST_TEST(number(bad_w, {"peak", quantity, "hi"}) == 0, quantity);
  }
}

// A turn about z at 1 rad/s has s3 = tan(angle / 4), and past a half turn the shadow set -1 / s3.
BOOST_AUTO_TEST_CASE(a_log_may_give_its_attitude_as_mrps) {
  const Scratch scratch;
  std::string log = "time,s1,s2,s3,wx,wy,wz\n";
  for (int time = 0; time < 6; ++time) {
    const double s = std::tan((time + 1) / 4.0);
    log += fmt::format("{},0,0,{},0,0,1\n", time, s > 1 ? -1 / s : s);
  }
  scratch.write("log.csv", log);
  const std::string command = "ulpgauge trajectory --inertia 4,9,12 --arcsec 1e-9 --json --log ";
  const Finished right = scratch.shell(command + "log.csv");
  BOOST_TEST(right.code == 0, right.err);
  BOOST_TEST(number(right.out, {"sign_flips"}) == 1);
  BOOST_TEST(number(right.out, {"peak", "q", "hi"}) < 4 * 0x1p-52);
  for (const char* row : {"6,0,0,0,0,0,1\n", "6,nan,0,0,0,0,1\n"}) {
    scratch.write("wrong.csv", log + row);
    BOOST_TEST(scratch.shell(command + "wrong.csv").code == 1, row);
  }
  for (const auto& [attitude, missing] : std::initializer_list<std::pair<std::string, const char*>>{
           {"s1,s2,a", "'s3'"}, {"qx,qy,qz", "'qw'"}, {"a,b,c", "'qw'"}}) {
    scratch.write("short.csv", attitude + ",time,wx,wy,wz\n0,0,1,0,0,0,1\n");
    const Finished run = scratch.shell(command + "short.csv");
    BOOST_TEST(run.code == 2);
    BOOST_TEST(contains(run.err, "short.csv:1"), run.err);
    BOOST_TEST(contains(run.err, missing), run.err);
  }
}

// The verb and the kernels' definitions work these out by separate routes.
BOOST_AUTO_TEST_CASE(expressions_agree_with_the_verb) {
  const Scratch scratch;
  const std::string row = "4,1,0,1,9,0,0,0,12,1,2,3,4,0.8,-0.5,0.35,0,0,0,0.1,30\n";
  scratch.write("t.csv", header + row);
  const std::string json = scratch.shell("ulpgauge trajectory t.csv --json").out;
  std::string experiment = "kernel = 'trajectory'\n[inputs]\ntable = 't.csv'\n";
  for (const auto& [name, part, quantity] : std::initializer_list<std::array<const char*, 3>>{
           {"attitude_arcsec", "total", "attitude_arcsec"},
           {"rounding_arcsec", "rounding", "attitude_arcsec"},
           {"truncation_arcsec", "truncation", "attitude_arcsec"},
           {"energy_drift", "total", "energy"},
           {"momentum_drift", "total", "momentum"},
           {"inertial_momentum_drift", "total", "inertial_momentum"},
           {"norm_drift", "total", "q_norm"}}) {
    experiment += fmt::format(
        "[[claim]]\nname = '{0}'\nerror = 'abs({0}) / {1} - 1'\nunit = 'relative'\nlimit = 1e-12\n",
        name, member(json, {part, quantity, "hi"}));
  }
  scratch.write("e.toml", experiment);
  const Finished run = scratch.shell("ulpgauge run e.toml --out out");
  BOOST_TEST(run.code == 0, run.out << run.err);
}

BOOST_AUTO_TEST_SUITE_END()
