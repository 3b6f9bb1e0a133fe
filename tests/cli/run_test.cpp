#include <fmt/core.h>

#include "support/experiments.hpp"
#include "ulpgauge/support/text.hpp"
#include "ulpgauge/support/vector_target.hpp"

using namespace ulpgauge;
using namespace ulpgauge::testing;

namespace {

std::string claim(const std::string& keys) { return site_experiment + "[[claim]]\n" + keys + "\n"; }

Finished run(const Scratch& scratch, const std::string& experiment, const std::string& flags = "") {
  scratch.write("e.toml", experiment);
  return scratch.shell("ulpgauge run e.toml --out out " + flags);
}

} // namespace

BOOST_AUTO_TEST_SUITE(run_verb)

BOOST_AUTO_TEST_CASE(the_exit_code_says_whether_verdicts_are_as_expected) {
  const std::vector<std::tuple<std::string, Verdict, int>> cases{
      {"base = 'abs(out) + norm(f)^2 + 1e9 * cos(1)'\nerror = 'computed - out'\nulps = 9",
       Verdict::held, 0},
      {"error = 'computed - out'\nbase = 'norm(f)'\nulps = 9\nexpect = 'proved'", Verdict::held, 3},
      {"base = 'abs(out)'\nulps = 12", Verdict::refuted, 1},
      {"base = 'abs(out)'\nulps = 12\nexpect = 'refuted'", Verdict::refuted, 0},
      {"base = 'abs(out)'\nulps = 1e30\nexpect = 'refuted'", Verdict::held, 1},
      {"base = 'abs(out)'\nulps = 12\nabs = 1e-9", Verdict::held, 0},
      {"base = 'abs(out)'", Verdict::measured, 0},
      // Only the search finds the input whose error is exactly the limit.
      {"error = 'if(fx == 0, sqrt(2) * sqrt(2), 1)'\nunit = 'm'\nlimit = 2\n[search]\nevaluations "
       "= 3000",
       Verdict::undecided, 3},
      {"base = '1 / (fx - fx)'\nulps = 12", Verdict::undecided, 3}};
  for (const auto& [keys, verdict, code] : cases) {
    const Scratch scratch;
    BOOST_TEST_CONTEXT(keys) {
      BOOST_TEST(run(scratch, claim(keys), "--samples 500").code == code);
      BOOST_TEST(name_of(read_results(scratch, "out/e.json").claims.at(0).verdict) ==
                 name_of(verdict));
    }
  }
}

BOOST_AUTO_TEST_CASE(a_faulty_subject_never_inherits_a_proof) {
  const std::vector<std::string> provable{
      "kernel = 'chain'\nclaim = [{base = 'corrected_chain_base', ulps = 4}]\n[inputs]\ndepth = 4",
      "kernel = 'mat4_column'\nclaim = [{ulps = 4}]\n[inputs]\na = [1, 2]\nv = [1, 2]"};
  const Scratch scratch;
  for (const std::string& experiment : provable) {
    run(scratch, experiment, "--samples 5");
    BOOST_TEST(read_results(scratch, "out/e.json").claims.at(0).proved_by == "coq");
    run(scratch, "fault = {kind = 'offset', size = 1e-30}\n" + experiment, "--samples 5");
    BOOST_TEST(read_results(scratch, "out/e.json").claims.at(0).proved_by != "coq");
  }
}

BOOST_AUTO_TEST_CASE(a_witness_replays_to_the_same_error) {
  const Scratch scratch;
  run(scratch, claim("base = 'abs(out)'\nulps = 12"));
  const ClaimResult result = read_results(scratch, "out/e.json").claims.at(0);
  std::uint64_t in_bins = 0;
  for (const HistogramBin& bin : result.histogram) {
    in_bins += bin.count;
  }
  BOOST_TEST(in_bins == 3000U);
  BOOST_TEST(result.histogram.back().errors.lo <= result.worst->error.hi);
  BOOST_TEST(result.histogram.back().errors.hi >= result.worst->error.lo);
  const Finished replay = scratch.shell(result.worst->replay + " --json");
  BOOST_TEST(replay.code == 1);
  BOOST_TEST(contains(replay.out, fmt::format("{}", result.worst->error.lo).substr(0, 12)));
}

BOOST_AUTO_TEST_CASE(results_do_not_depend_on_threads_target_or_tier) {
  const Scratch scratch;
  scratch.write("site.toml", claim("base = 'abs(out)'\n[search]\nevaluations = 3000"));
  scratch.write("product.toml", "kernel = 'mat4_product'\nsamples = 1500\n"
                                "inputs = {population = 'spread', min = 1e-44, max = 1e20}\n"
                                "claim = [{base = 'product_operand', ulps = 1}, {base = 'ulp'}]");
  std::vector<std::string> ways{"ulpgauge run --threads 1", "ulpgauge run --threads 2",
                                "ulpgauge run --reference mpfr"};
  for (const std::string& target : vector_targets()) {
    ways.push_back("ULPGAUGE_TARGET=" + target + " ulpgauge run");
  }
  for (std::size_t k = 0; k < ways.size(); ++k) {
    BOOST_TEST(scratch.shell(fmt::format("{} . --out out{}", ways[k], k)).code == 1);
    for (const std::string name : {"site", "product"}) {
      BOOST_TEST(outside_run(scratch, fmt::format("out{}/{}.json", k, name)) ==
                     outside_run(scratch, fmt::format("out0/{}.json", name)),
                 ways[k] << " differs on " << name);
    }
  }
}

BOOST_AUTO_TEST_CASE(a_study_has_a_case_for_each_combination_and_a_plot) {
  const Scratch scratch;
  const Finished finished =
      run(scratch,
          claim("name = 'c'\nbase = 'abs(out)'\n[vary]\nformat = ['binary32', 'mpfr:80']\n"
                "fz = {from = 1, to = 1e4, points = 5, log = true}"),
          "--samples 64");
  BOOST_TEST_REQUIRE(finished.code == 0, finished.err);
  const Results results = read_results(scratch, "out/e.json");
  BOOST_TEST(results.claims.size() == 10U);
  BOOST_TEST(results.claims.at(7).format == "mpfr:80");
  BOOST_TEST(results.claims.at(7).worst->inputs.at(5).second == "0x1.9p+6");
  const Series& plot = results.series.at(0);
  BOOST_TEST((plot.x_label == "fz" && plot.log_x && plot.lines.size() == 2));
  BOOST_TEST(plot.lines[1].points.at(3).x == 1000);
}

BOOST_AUTO_TEST_CASE(findings_count_samples_and_statements_rest_on_them) {
  const Scratch scratch;
  run(scratch, site_experiment +
                   "[[finding]]\nname = 'quarter'\ncount = 'fx > 0 and s[0] < 0'\n"
                   "[[finding]]\nname = 'never'\ncount = 'not finite(computed)'\n"
                   "[[statement]]\nname = 'a'\nseen = ['quarter']\nunseen = ['never']\n"
                   "[[statement]]\nname = 'b'\nunseen = ['quarter']\n"
                   "[[statement]]\nname = 'c'\nseen = ['never']\n");
  const Results results = read_results(scratch, "out/e.json");
  // Six standard deviations of a binomial count.
  BOOST_TEST((results.findings.at(0).count > 750 - 142 && results.findings[0].count < 750 + 142));
  BOOST_TEST(results.findings[0].example.at(0).second.starts_with('-'));
  BOOST_TEST(results.findings.at(1).count == 0U);
  BOOST_TEST(name_of(results.statements.at(0).verdict) == "held");
  BOOST_TEST(name_of(results.statements.at(1).verdict) == "refuted");
  BOOST_TEST(name_of(results.statements.at(2).verdict) == "undecided");
}

BOOST_AUTO_TEST_CASE(results_repeat_themselves_unless_an_input_file_changed) {
  const Scratch scratch;
  scratch.write("in/rows.csv", "s1,s2,s3\n0.1,0.2,0.3\n0.5,0,2\n");
  scratch.write("in/é.toml",
                "\xef\xbb\xbftitle = 'Précision'\r\nkernel = 'force_at_site'\r\n"
                "inputs = {table = 'rows.csv', f = [1, 2]}\r\nclaim = [{base = 'ulp'}]\r\n");
  BOOST_TEST(scratch.shell("ulpgauge run in --out first --samples 99 --seed 7").code == 0);
  BOOST_TEST(scratch.shell("rm in/é.toml; ulpgauge run first/é.json --out second").code == 0);
  BOOST_TEST(outside_run(scratch, "first/é.json") == outside_run(scratch, "second/é.json"));
  BOOST_TEST(read_results(scratch, "second/é.json").title == "Précision");
  BOOST_TEST(contains(scratch.shell("ulpgauge run first/é.json --out first").err, "another --out"));
  const Finished changed =
      scratch.shell("echo 1,1,1 >>in/rows.csv; ulpgauge run first/é.json --out third");
  BOOST_TEST(changed.code == 2);
  BOOST_TEST(contains(changed.err, "'rows.csv' is missing, or has changed"));
}

BOOST_AUTO_TEST_CASE(a_folder_leaves_out_long_and_refuses_clashing_names) {
  const Scratch scratch;
  scratch.write("all/a/e.toml", claim("base = 'ulp'"));
  scratch.write("all/long/e.toml", "not read");
  BOOST_TEST(scratch.shell("ulpgauge run all --junit ci/j.xml").code == 0);
  BOOST_TEST(contains(scratch.read("ci/j.xml"), "<testcase"));
  scratch.write("all/b/e.toml", claim("base = 'ulp'"));
  BOOST_TEST(contains(scratch.shell("ulpgauge run all").err, "same name"));
}

BOOST_AUTO_TEST_CASE(a_link_or_a_pipe_is_written_through_and_not_replaced) {
  const Scratch scratch;
  scratch.write("e.toml", claim("base = 'ulp'"));
  const Finished finished = scratch.shell(
      "mkfifo pipe; touch real; ln -s real link; timeout 60 cat pipe > piped & "
      "ulpgauge run e.toml --junit pipe && ulpgauge run e.toml --junit link && wait && "
      "test -p pipe && test -L link");
  BOOST_TEST(finished.code == 0, finished.err);
  BOOST_TEST(contains(scratch.read("piped"), "<testcase"));
  BOOST_TEST(contains(scratch.read("real"), "<testcase"));
}

BOOST_AUTO_TEST_CASE(bad_experiments_are_refused_and_earlier_results_stay) {
  const std::string deep = std::string(500, '(') + "1" + std::string(500, ')');
  const std::vector<std::pair<std::string, std::string>> cases{
      {"sampels = 1\n" + claim(""), "e.toml:1: unknown key 'sampels'; did you mean 'samples'"},
      {claim("ulp = 1"), "e.toml:7: unknown key 'ulp'; did you mean 'ulps'"},
      {"kernal = 'x'", "e.toml:1: unknown key 'kernal'; did you mean 'kernel'"},
      {"\nkernel = 'force_at_sight'", "e.toml:2: unknown kernel 'force_at_sight'; did you mean"},
      {claim("ulps = 1\nbase = 'norm(f'"), "e.toml:8: in the expression"},
      {claim("base = '" + deep + "'"), "e.toml:7: in the expression"},
      {claim("base = '[1, 2]'"), "e.toml:7: wrong shape"},
      {claim("base = 'fx'"), "e.toml:7: the base 'fx' is negative"},
      {claim("base = '1'\nerror = 'outt'"), "e.toml:8: in the expression"},
      {claim("outputs = ['out_w']"), "e.toml:7: unknown output"},
      {claim("ulps = 'many'"), "e.toml:7: 'ulps' must be a number"},
      {claim("ulps = nan"), "e.toml:7: 'ulps' must be a finite number"},
      {claim("ulps = -1"), "e.toml:7: 'ulps' must not be negative"},
      {claim("expect = 'prooved'"), "did you mean 'proved'"},
      {claim("name = 'a'\n[[claim]]\nname = 'a'"), "used twice"},
      {site_experiment + "fx = [2, 1]\n[[claim]]", "e.toml:6: "},
      {"kernel = 'mrp_to_dcm'\n[inputs]\ns1 = 1\ns2 = 1\n[[claim]]", "s3"},
      {claim("[vary]\nfromat = ['binary32']"), "e.toml:8: unknown key 'fromat'"},
      {claim("[vary]\nfx = []"), "0 cases"},
      {claim("[vary]\nfx = {from = 0, to = 1, points = 3, log = true}"), "above zero"},
      {site_experiment, "nothing to run"},
      {"title = \n", "e.toml:1: "},
      {"a = " + std::string(100'000, '['), "e.toml:1: "},
      {"[" + join(std::vector<std::string>(8000, "a"), ".") + "]", "nested"},
      {std::string("\xff\xfet\0", 4), "UTF-16"}};
  const Scratch scratch;
  scratch.write("out/e.json", "earlier");
  for (const auto& [experiment, message] : cases) {
    const Finished finished = run(scratch, experiment);
    BOOST_TEST(finished.code == 2);
    BOOST_TEST(contains(finished.err, message));
  }
  BOOST_TEST(scratch.read("out/e.json") == "earlier");
  for (const char* flag : {"--threads 0", "--samples 0", "--seed x", "--reference fast"}) {
    BOOST_TEST(run(scratch, claim(""), flag).code == 2, flag);
  }
}

BOOST_AUTO_TEST_CASE(an_input_past_a_limit_is_refused_with_its_file_and_case) {
  const Scratch scratch;
  scratch.write("e.toml", "kernel = 'propagate'\nsamples = 1\nvary.steps = [1, 1e12]\n[[claim]]\n"
                          "[inputs]\ni = [1, 2]\nq = 1\nw = 1\nt = 0\ndt = 0.01\n");
  const Finished finished = scratch.shell("ulpgauge run e.toml");
  BOOST_TEST(finished.code == 2);
  BOOST_TEST(contains(finished.err, "e.toml, with steps = 1000000000000: 1000000000000 steps are"));
}

BOOST_AUTO_TEST_CASE(no_output_replaces_an_input_or_another_output) {
  const Scratch scratch;
  const std::string text = "kernel = 'mrp_to_dcm'\ninputs.table = 'rows/e.json'\n[[claim]]\n";
  const std::string rows = "s1,s2,s3\n0.1,0.2,0.3\n";
  scratch.write("e.toml", text);
  scratch.write("rows/e.json", rows);
  BOOST_TEST(scratch.shell("ln -s e.toml link.xml").code == 0);
  for (const std::string flags :
       {"--junit e.toml", "--junit link.xml", "--junit rows/../rows/e.json",
        "--junit results/e.json", "--out rows"}) {
    const Finished finished = scratch.shell("ulpgauge run e.toml " + flags);
    BOOST_TEST(finished.code == 2);
    BOOST_TEST(contains(finished.err, "would replace a file of this command"));
  }
  BOOST_TEST(contains(scratch.shell("ulpgauge run e.toml --junit rows").err, "this is a folder"));
  BOOST_TEST(scratch.read("e.toml") == text);
  BOOST_TEST(scratch.read("rows/e.json") == rows);
}

BOOST_AUTO_TEST_CASE(a_run_outlives_its_reader_and_its_suites_have_distinct_names) {
  const Scratch scratch;
  scratch.write("a.toml", "title = 'Same'\n" + site_experiment + "[[claim]]\nulps = 0.1\n");
  scratch.write("b.toml", "title = 'Same'\n" + site_experiment + "[[claim]]\nulps = 100\n");
  // Standard output is a pipe whose only reader has closed it.
  const Finished finished = scratch.shell("mkfifo pipe; exec 3<>pipe 4>pipe 3<&-; "
                                          "ulpgauge run a.toml b.toml --junit j.xml >&4");
  BOOST_TEST(finished.code == 1, finished.err);
  BOOST_TEST(read_results(scratch, "results/b.json").claims.size() == 1U);
  BOOST_TEST(contains(scratch.read("j.xml"), R"-(classname="Same (a.toml)")-"));
  BOOST_TEST(contains(scratch.read("j.xml"), R"-(classname="Same (b.toml)")-"));
  BOOST_TEST(scratch.shell("ulpgauge run b.toml >/dev/full").code == 2);
}

BOOST_AUTO_TEST_CASE(a_report_removes_its_own_stale_plots_and_no_other_file) {
  const Scratch scratch;
  scratch.write("results/plots/mine--old.svg", "");
  for (const std::string name : {"old", "new"}) {
    scratch.write("e.toml", site_experiment + "[[claim]]\nname = '" + name + "'\n");
    BOOST_TEST(scratch.shell("ulpgauge run e.toml && ulpgauge report results").code == 0);
    BOOST_TEST(contains(scratch.shell("ls results/plots").out, "e--" + name));
  }
  BOOST_TEST(scratch.shell("ls results/plots | grep old").out == "mine--old.svg\n");
}

BOOST_AUTO_TEST_CASE(what_is_left_out_of_an_input_file_is_noted_once) {
  const Scratch scratch;
  scratch.write("t.csv", "name,s1,s2,s3\na,0.5,0.25,0\nb,0.25,0.5,0.125\nTotal,0.75,0.75,0.125\n");
  scratch.write("t.toml",
                "kernel = 'mrp_to_dcm'\ninputs.table = 't.csv'\nvary.seed = [1, 2]\nclaim = [{}]");
  const Finished table = scratch.shell("ulpgauge run t.toml");
  BOOST_TEST(contains(table.err, "t.csv:4"));
  BOOST_TEST(table.err.find("t.csv:4") == table.err.rfind("t.csv:4"));

  scratch.write("m.gltf",
                R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{}, {}]})");
  scratch.write("m.toml", "models = 'm.gltf'\nclaim = [{}]");
  BOOST_TEST(contains(scratch.shell("ulpgauge run m.toml").err, "m.gltf: "));
}

BOOST_AUTO_TEST_CASE(errors_counted_as_rotations_are_not_compared_with_plain_ones) {
  const Scratch scratch;
  const std::string text =
      "kernel = 'quat_normalise'\nsamples = 100\ninputs.q = [0.5, 1]\nclaim = [{}]\n";
  scratch.write("a.toml", text);
  scratch.write("b.toml", text + "as_rotations = true");
  BOOST_REQUIRE(scratch.shell("ulpgauge run a.toml b.toml --out .").code == 0);
  BOOST_TEST(scratch.shell("ulpgauge compare b.json a.json").code == 1);
  BOOST_TEST(
      contains(scratch.shell("ulpgauge report . && cat report.md").out, "nearest to computed"));
}

BOOST_AUTO_TEST_SUITE_END()
