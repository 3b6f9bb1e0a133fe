#include "ulpgauge/measure/search.hpp"

#include <atomic>
#include <cmath>

#include "measure/search/problems.hpp"
#include "ulpgauge/measure/search/moves.hpp"
#include "ulpgauge/measure/sweep.hpp"
#include "ulpgauge/sample/draw.hpp"
#include "ulpgauge/subjects/registry.hpp"

using namespace ulpgauge;
using namespace ulpgauge::testing;

BOOST_AUTO_TEST_SUITE(worst_case_search)

namespace {

bool is_valid(const Coordinate& coordinate, double x) {
  const double size = coordinate.distribution == Distribution::signed_binades ? std::abs(x) : x;
  const bool is_whole = coordinate.distribution == Distribution::integer ||
                        coordinate.distribution == Distribution::cycle;
  return coordinate.range.lo <= size && size <= coordinate.range.hi &&
         (!is_whole || x == std::floor(x)) && (!coordinate.binary32 || static_cast<float>(x) == x);
}

} // namespace

// Small budgets; experiments/long/ has the targets for ten seeds and twenty million evaluations.
BOOST_AUTO_TEST_CASE(a_dot_product_comes_close_to_its_bound_of_two) {
  const Problem problem =
      problem_of(find_kernel("mat4_column"), {1e-9, 2}, {.base = "abs(a) * abs(v)"});
  const Candidate witness = searched(problem, 500'000);
  const double error = confirmed(problem, witness);
  BOOST_TEST((error > 1.95 && error < 2.000001), error);
  BOOST_TEST(cell_of(error) == witness.rank);
  // Three rows of the matrix have no part in the worst output.
  BOOST_TEST(std::count(witness.point.begin(), witness.point.end(), 1.0) >= 12);
}

BOOST_AUTO_TEST_CASE(the_search_beats_a_sweep_of_the_same_size) {
  const Problem problem =
      problem_of(find_kernel("force_at_site"), {-1, 1}, {.base = "norm(f) + tiny"});
  const Tally sweep = SerialExecutor().run(sweep_stage(problem, 1, 500'000));
  BOOST_TEST(confirmed(problem, searched(problem, 500'000)) >
             confirmed(problem, sweep[0].worst.value()));
}

BOOST_AUTO_TEST_CASE(neither_the_order_of_jobs_nor_the_tier_matters) {
  Problem problem =
      problem_of(find_kernel("force_at_site"), {-1, 1}, {.base = "norm(f) + tiny", .limit = 2});
  const Candidate expected = searched(problem, 12'000);
  BOOST_TEST((searched(problem, 12'000, 2) != expected));
  problem.filter = nullptr;
  Backwards backwards;
  BOOST_TEST((search(problem, 0, 1, 12'000, std::nullopt, backwards).worst == expected));
}

BOOST_AUTO_TEST_CASE(it_finds_where_a_norm_underflows) {
  const Problem problem = problem_of(find_kernel("quat_normalise"), {-1, 1}, {});
  BOOST_TEST(confirmed(problem, searched(problem, 20'000)) > 1e12);
}

BOOST_AUTO_TEST_CASE(it_finds_a_fault_that_needs_one_vector_to_be_minus_another) {
  const std::vector groups{vector_group("a", "xyz"), vector_group("b", "xyz")};
  Kernel kernel = kernel_of(groups, [](const auto& x) { return x[0] * x[1]; });
  kernel.subject = kernel_of(groups, [](const auto& x) {
                     const auto opposed = x[0] == -x[3] && x[1] == -x[4] && x[2] == -x[5];
                     return select(opposed && abs(x[0]) > 0.1, Traced(7), x[0] * x[1]);
                   }).subject.tape();
  const Problem problem = problem_of(kernel, {-1, 1}, {});
  BOOST_TEST(confirmed(problem, searched(problem, 50'000)) >= 6 * 0x1p52);
}

BOOST_AUTO_TEST_CASE(it_keeps_to_any_budget_and_never_loses_its_start) {
  std::atomic<std::uint64_t> calls = 0;
  Kernel kernel = kernel_of({vector_group("x", "01")}, [](const auto& x) { return x[0] * x[1]; });
  const auto counting = [&](std::span<const double> x, std::span<double> out) {
    ++calls;
    out[0] = x[0] * x[1];
  };
  kernel.subject = KernelSubject::compiled(counting, 1, kernel.default_format);
  Problem problem = problem_of(kernel, {1, 2}, {.base = "out"});
  problem.filter = nullptr;
  SerialExecutor executor;
  const auto start = executor.run(sweep_stage(problem, 1, 500))[0].worst;
  for (const std::uint64_t budget : {1U, 2U, 9U, 100U, 3000U}) {
    calls = 0;
    BOOST_TEST(search(problem, 0, 1, budget, start, executor).worst.value().rank >= start->rank);
    BOOST_TEST((calls <= budget && 2 * calls >= budget), calls << " calls of " << budget);
  }
}

BOOST_AUTO_TEST_CASE(it_copes_with_forty_thousand_coordinates) {
  Group terms{"x", {40'000, 1}, {}};
  for (int k = 0; k < 40'000; ++k) {
    terms.columns.push_back("x" + std::to_string(k));
  }
  const Kernel kernel = kernel_of({terms}, [](const auto& x) { return x.front() + x.back(); });
  const Problem problem = problem_of(kernel, {1, 2}, {.base = "2"});
  BOOST_TEST(confirmed(problem, searched(problem, 100)) == 0.5);
}

BOOST_AUTO_TEST_CASE(moves_stay_in_the_box_and_can_be_taken_back) {
  const std::vector<Coordinate> coordinates{{Distribution::cycle, {0, 6}},
                                            {Distribution::uniform, {-0x1.fp1023, 0x1.fp1023}},
                                            {Distribution::uniform, {0x1p-30, 2}, true},
                                            {Distribution::binades, {0x1p-1074, 1e300}},
                                            {Distribution::signed_binades, {0x1p-149, 3}, true},
                                            {Distribution::integer, {3, 1e15}},
                                            {Distribution::uniform, {0, 0}}};
  Block points(coordinates.size(), Format::binary64());
  draw(coordinates, 1, 0, points);
  searching::MoveGenerator mover(coordinates, Format::binary64(), points);
  searching::SplitMix64 random(1, 0);
  int faults = 0;
  for (int step = 0; step < 50'000; ++step) {
    // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): the mover changes `points`.
    const Block before = points;
    for (const std::size_t lane : {0U, 1U, 0U, 1U}) {
      mover.apply(mover.draw_move(random), lane, random);
    }
    mover.undo(step % 2 == 0 ? 0 : 2);
    for (std::size_t c = 0; c < coordinates.size(); ++c) {
      faults += is_valid(coordinates[c], points.column(c)[0]) ? 0 : 1;
      faults += step % 2 == 0 || points.column(c)[1] == before.column(c)[1] ? 0 : 1;
    }
  }
  BOOST_TEST(faults == 0);
}

BOOST_AUTO_TEST_SUITE_END()
