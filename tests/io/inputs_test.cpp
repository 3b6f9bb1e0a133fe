#include "support/harness.hpp"
#include "ulpgauge/io/experiment/readers.hpp"
#include "ulpgauge/measure/sampler.hpp"
#include "ulpgauge/number/numeral.hpp"
#include "ulpgauge/subjects/registry.hpp"

using namespace ulpgauge;
using namespace ulpgauge::testing;

BOOST_AUTO_TEST_SUITE(experiment_inputs)

namespace {

Trial trial_of(const std::string& lines, const std::string& kernel = "force_at_site",
               const Format& format = Format::binary32(),
               const std::filesystem::path& folder = {}) {
  Kernel in_format = find_kernel(kernel);
  in_format.default_format = format;
  Trial trial;
  read_problem_of(in_format, {Setting::parse("[inputs]\n" + lines, "x.toml"), folder}, trial);
  return trial;
}

/// The inputs where every coordinate is at its upper end.
std::vector<Real> top_corner(const Trial& trial) {
  std::vector<double> point;
  for (const Coordinate& coordinate : trial.problem.domain.coordinates) {
    point.push_back(coordinate.range.hi);
  }
  return Sampler(trial.problem).inputs(point);
}

} // namespace

BOOST_AUTO_TEST_CASE(a_column_wins_over_its_group_and_a_group_over_the_population) {
  const Trial trial = trial_of("fz = -0.0\nf = [-3, 0.1]\npopulation = 'spread'\nmax = 8\n");
  const std::vector<DoubleInterval>& box = trial.problem.domain.box;
  BOOST_TEST((box[0] == DoubleInterval{-8, 8}));
  BOOST_TEST((box[3] == DoubleInterval{-3, 0x1.999998p-4}), "0.1 is rounded inward");
  BOOST_TEST(to_hex(top_corner(trial)[5]) == "-0x0p+0");
  BOOST_TEST(trial.problem.domain.coordinates.size() == 5U);
}

BOOST_AUTO_TEST_CASE(a_value_is_rounded_once_from_its_literal) {
  const Format quad = Format::mpfr(113);
  BOOST_TEST(
      (top_corner(trial_of("s = 0.1", "mrp_to_dcm", quad))[0] == *parse_number("0.1", quad)));
  // Just above a tie of binary32, onto which a double would round first.
  const Trial above_tie = trial_of("s = '1.00000005960464477539062500000001'", "mrp_to_dcm");
  BOOST_TEST(top_corner(above_tie)[0].to_double() == 1 + 0x1p-23);
}

BOOST_AUTO_TEST_CASE(a_wide_range_may_lie_between_two_doubles) {
  const Format quad = Format::mpfr(113);
  const Real top = top_corner(
      trial_of("s = ['0x1.000000000000001p0', '0x1.000000000000002p0']", "mrp_to_dcm", quad))[0];
  BOOST_TEST((top == *parse_number("0x1.000000000000002p0", quad)));
}

BOOST_AUTO_TEST_CASE(every_way_to_give_a_group) {
  const Trial trial = trial_of(R"(
    i = [[8, 1, 2], [1, 12, 3], [2, 3, 15]]
    q = { population = "rotations" }
    w = { values = [4, 5, 6] }
    t = { binades = [1e-3, 32], signed = true }
    dt = { from = 0, to = 0.5 }
    steps = [1, 16777217])",
                               "propagate");
  const std::vector<Real> top = top_corner(trial);
  BOOST_TEST((top[5] == 3 && top[15] == 6 && top[16] == 32 && top[19] == 0.5));
  BOOST_TEST((top[20] == 16777217), "a count is not rounded to the format");
  BOOST_TEST((trial.problem.domain.box[9] == DoubleInterval{-1, 1}));
  BOOST_TEST((trial.problem.domain.box[16] == DoubleInterval{-32, 32}));
}

BOOST_AUTO_TEST_CASE(a_table_supplies_the_columns_that_it_has) {
  const Scratch scratch;
  scratch.write("forces.csv", "name,FY,push,fz\nlow,1,2,3\nhigh,-4,5,6\n");
  const Trial trial =
      trial_of("table = 'forces.csv'\ncolumns = { fx = 'push' }\ns = [0, 1]\nfz = 9",
               "force_at_site", Format::binary64(), scratch.path());
  const std::vector<Real> last = top_corner(trial);
  BOOST_TEST((last == std::vector<Real>{1, 1, 1, 5, -4, 9}));
  BOOST_TEST((trial.problem.domain.box[4] == DoubleInterval{-4, 1}));
  BOOST_TEST(trial.input_files == std::vector<std::string>{"forces.csv"});
}

BOOST_AUTO_TEST_CASE(bad_inputs_are_refused_with_their_line_and_cause) {
  for (const auto& [line, cause] : std::vector<std::pair<std::string, std::string>>{
           {"s = [1, -1]", "is empty"},
           {"s = [0.1, 0.100000000001]", "is empty in binary32"},
           {"s = [0, 1e39]", "overflows binary32"},
           {"s = [0, 1, 2, 3]", "4 entries"},
           {"s = [[1, 2], [3]]", "differ in length"},
           {"s = { values = [1, 2] }", "takes 3"},
           {"s = 'big'", "big"},
           {"s = { binades = [0, 1] }", "above zero"},
           {"s = { binade = [1, 2] }", "'binades'"},
           {"s = {}", "needs from and to"},
           {"s1 = { population = 'rotations' }", "whole group"},
           {"population = 'rotation'", "'rotations'"},
           {"population = 'inertia'", "does not suit"},
           {"s = { population = 'mrp_inside', norm = 2 }", "at most 1"},
           {"s = { population = 'mrp_outside', norm = 1e78 }", "overflows binary32"},
           {"s = { population = 'spread', min = 2, max = 1 }", "is empty"},
           {"ss = 1", "unknown key"},
           {"table = 'absent.csv'", "absent.csv"}}) {
    const std::string lines = "f = 1\n" + line;
    const std::string message = refusal([&] { trial_of(lines); });
    BOOST_TEST(contains(message, "x.toml:3"));
    BOOST_TEST(contains(message, cause));
  }
  BOOST_TEST(contains(refusal([] { trial_of("s = 1\nfx = 1\nfz = 1"); }), "given for fy;"));
  BOOST_TEST(contains(refusal([] { trial_of("steps = 1.5", "propagate"); }), "whole number"));
}

BOOST_AUTO_TEST_SUITE_END()
