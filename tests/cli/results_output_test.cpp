// `--out` of bound, rig and trajectory: the claims, their replay commands, and the report on them.
#include <algorithm>
#include <cmath>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "support/experiments.hpp"

using namespace ulpgauge;
using namespace ulpgauge::testing;

#include "ulpgauge/io/files.hpp"

namespace {

const std::string tumbler = "ulpgauge trajectory --inertia 4,9,12 --rate 0.8,-0.5,0.35 ";

struct WithExamples : Scratch {
  WithExamples() { std::filesystem::copy(source_path("examples"), path()); }

  [[nodiscard]] nlohmann::json printed(const std::string& command) const {
    return nlohmann::json::parse(shell(command + " --json").out);
  }
  [[nodiscard]] std::string report() const {
    BOOST_TEST(shell("ulpgauge report out").code == 0);
    return read("out/report.md");
  }
};

ClaimResult claim_named(const Results& results, const std::string& name) {
  const auto found = std::ranges::find(results.claims, name, &ClaimResult::name);
  BOOST_REQUIRE_MESSAGE(found != results.claims.end(), "no claim " << name);
  return *found;
}

bool overlaps(const nlohmann::json& printed, const DoubleInterval& error) {
  return error.lo > 0 && printed.at("lo") <= error.hi && printed.at("hi") >= error.lo;
}

} // namespace

BOOST_FIXTURE_TEST_SUITE(results_output, WithExamples)

BOOST_AUTO_TEST_CASE(bound_proves_only_the_cores_that_have_a_bound) {
  write("f g.fpcore", R"((FPCore (x y) :name "it's" :pre (and (<= -2 x -1) (<= -2 y -1)) (+ x y))
      (FPCore (x) :name "sine" :pre (<= 1 x 2) (/ (sin x) (- x 1.5)))
      (FPCore (x) :name "sine" :pre (<= 1 x 2) (/ (cos x) (- x 1.5)))
      (FPCore (x) :name "empty" :pre (< 2 x 1) (* x x))
      (FPCore (x) :name "growth" (grow x)))");
  BOOST_TEST(shell("ulpgauge bound 'f g.fpcore' --out out").code == 3);
  const Results results = read_results(*this, "out/f g.json");
  BOOST_TEST_REQUIRE(results.claims.size() == 4U);
  BOOST_TEST(contains(results.description, "Skipped 'growth'"));
  // Half an ulp of [2, 4], which any tie attains.
  const ClaimResult& sum = results.claims[0];
  BOOST_TEST(name_of(sum.verdict) == "proved");
  BOOST_TEST(
      (sum.worst->error.lo <= 0x1p-52 && sum.proved_ulps >= 0x1p-52 && sum.ulps == 2.221e-16));
  BOOST_TEST(overlaps(printed(sum.worst->replay)[0]["worst"], sum.worst->error));
  BOOST_TEST(name_of(results.claims[1].verdict) == "measured");
  // Of two cores with one name, each replays itself.
  const Witness& cosine = *results.claims[2].worst;
  BOOST_TEST(overlaps(printed(cosine.replay)[0]["worst"], cosine.error));
  BOOST_TEST(name_of(results.claims[3].verdict) == "undecided");
  BOOST_TEST(contains(report(), "2.221e-16 absolute units"));
}

BOOST_AUTO_TEST_CASE(a_rig_holds_in_its_poses_and_is_never_proved) {
  const std::string command = "ulpgauge rig arm.gltf --scale 100 --offset=-50";
  const nlohmann::json nodes = printed(command + " --out out")["summary"]["nodes"];
  const Results results = read_results(*this, "out/arm.json");
  for (const ClaimResult& claim : results.claims) {
    BOOST_TEST((!claim.proved_ulps && claim.verdict != Verdict::proved), claim.name);
  }
  const ClaimResult absolute = claim_named(results, "nodes-absolute");
  BOOST_TEST(name_of(absolute.verdict) == "held");
  BOOST_TEST(*absolute.ulps >= nodes["bound"].get<double>());
  BOOST_TEST(overlaps(nodes["error"], absolute.worst->error));
  BOOST_TEST(absolute.worst->place.front().second == nodes["worst"][0]["node"].dump());
  BOOST_TEST(printed(absolute.worst->replay)["summary"]["nodes"] == nodes);
  BOOST_TEST(overlaps(nodes["ulps"], claim_named(results, "nodes-published").worst->error));
  const std::string page = report();
  BOOST_TEST(contains(page, "other poses may need more"));
  BOOST_TEST(!contains(page, "Proved by"));
}

BOOST_AUTO_TEST_CASE(each_witness_of_a_trajectory_replays_to_its_error) {
  BOOST_TEST(shell("ulpgauge trajectory - --arcsec 1e-12 --out out < tumbles.csv").code == 1);
  const Results results = read_results(*this, "out/trajectory.json");
  BOOST_TEST(results.series.size() * 6 == results.claims.size());
  for (const std::string part : {"total", "rounding", "truncation"}) {
    const ClaimResult angle = claim_named(results, part + "-attitude");
    BOOST_TEST(name_of(angle.verdict) == (part == "total" ? "refuted" : "measured"));
    BOOST_TEST(
        overlaps(printed(angle.worst->replay)[0][part]["attitude_arcsec"], angle.worst->error));
    const ClaimResult rate = claim_named(results, part + "-rate");
    BOOST_TEST(overlaps(printed(rate.worst->replay)[0][part]["w"], rate.worst->error));
  }
  BOOST_TEST(contains(report(), "Error of the attitude in row 1"));
}

BOOST_AUTO_TEST_CASE(a_lost_enclosure_is_undecided_whatever_the_limit) {
  const Finished run = shell("ulpgauge trajectory --inertia 4,9,12 --rate 1e-30,1,0 --dt 0.25 "
                             "--steps 500 --max-bits 64 --arcsec 1e9 --out out");
  BOOST_TEST(run.code == 3);
  const ClaimResult claim = read_results(*this, "out/trajectory.json").claims.at(0);
  BOOST_TEST(name_of(claim.verdict) == "undecided");
  BOOST_TEST((claim.unresolved > 0 && std::isinf(claim.worst->error.hi)));
  BOOST_TEST(contains(report(), "undecided"));
}

// The body is at rest, and row 400 alone has it turned by half a turn.
BOOST_AUTO_TEST_CASE(a_long_log_names_its_worst_row_and_thins_its_plot) {
  std::string log = "time,qw,qx,qy,qz,wx,wy,wz\n";
  for (int row = 1; row <= 1000; ++row) {
    log += fmt::format("{},{},0,0,0,0,0\n", row, row == 400 ? "0,1" : "1,0");
  }
  write("log.csv", log);
  BOOST_TEST(
      shell("ulpgauge trajectory --inertia 4,9,12 --log log.csv --arcsec 1 --out out").code == 1);
  const Results results = read_results(*this, "out/log.json");
  const ClaimResult& claim = results.claims.at(0);
  BOOST_TEST((claim.samples == 1000 && claim.exceeded == 1 && claim.worst->row == 400U));
  BOOST_TEST((claim.worst->error.lo <= 648'000 && claim.worst->error.hi >= 648'000));
  BOOST_TEST(overlaps(printed(claim.worst->replay)["peak"]["attitude_arcsec"], claim.worst->error));
  const std::vector<Series::Point>& points = results.series.at(0).lines.at(0).points;
  BOOST_TEST((points.size() >= 100 && points.size() <= 200 && points.back().x == 1000));
  BOOST_TEST(std::ranges::count_if(points, [](const auto& p) { return p.y.lo > 1; }) == 1);
  BOOST_TEST(contains(report(), "Row 400"));
}

BOOST_AUTO_TEST_CASE(compare_sees_a_longer_step_as_a_regression) {
  BOOST_TEST(shell(tumbler + "--dt 0.01 --steps 100 --out before").code == 0);
  BOOST_TEST(shell(tumbler + "--dt 0.02 --steps 50 --out after").code == 0);
  BOOST_TEST(shell("ulpgauge compare before before").code == 0);
  const Finished changed = shell("ulpgauge compare before after");
  BOOST_TEST(changed.code == 1);
  BOOST_TEST(contains(changed.out, "truncation-attitude: the worst case grew"));
}

BOOST_AUTO_TEST_CASE(a_bad_folder_or_an_input_in_the_way_is_refused_before_the_work) {
  for (const auto& [verb, input] :
       Fields{{"bound", "hypot.fpcore"}, {"rig", "arm.gltf"}, {"trajectory", "tumbles.csv"}}) {
    write("in.json", read(input));
    for (const char* folder : {".", "new/..", "in.json/inside"}) {
      const Finished run = shell(fmt::format("ulpgauge {} in.json --out {}", verb, folder));
      BOOST_TEST((run.code == 2 && run.out.empty()), verb << ' ' << folder);
    }
    BOOST_TEST(read("in.json") == read(input));
  }
  write("trajectory.json", read("tumbles.csv"));
  BOOST_TEST(shell("ulpgauge trajectory - --out . < trajectory.json").code == 2);
  BOOST_TEST(shell("ulpgauge trajectory tumbles.csv --out . --history tumbles.json").code == 2);
}

BOOST_AUTO_TEST_CASE(a_history_never_replaces_its_table) {
  const Scratch scratch;
  const std::string table = read_file(source_path("examples/tumbles.csv"), 1U << 20U);
  scratch.write("t.csv", table);
  const Finished finished = scratch.shell("ulpgauge trajectory t.csv --history ./t.csv");
  BOOST_TEST(finished.code == 2);
  BOOST_TEST(contains(finished.err, "pass another --history"));
  BOOST_TEST(scratch.read("t.csv") == table);
}

BOOST_AUTO_TEST_CASE(results_are_written_though_nobody_reads_the_output) {
  const Scratch scratch;
  scratch.write("f.fpcore", "(FPCore (x) :pre (<= 1 x 2) (* x x))");
  // The pipe's only reader is closed before the program starts.
  const Finished finished =
      scratch.shell("mkfifo p && exec 3<>p 4>p 3<&- && ulpgauge bound f.fpcore --out o >&4");
  BOOST_TEST(finished.code == 0, finished.err);
  BOOST_TEST(read_results(scratch, "o/f.json").claims.size() == 1U);
}

BOOST_AUTO_TEST_SUITE_END()
