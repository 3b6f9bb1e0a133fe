#include <cmath>

#include "measure/search/problems.hpp"
#include "ulpgauge/measure/search/aimed.hpp"
#include "ulpgauge/measure/search/lattice.hpp"
#include "ulpgauge/subjects/registry.hpp"

using namespace ulpgauge;
using namespace ulpgauge::testing;

BOOST_AUTO_TEST_SUITE(aimed_search)

namespace {

/// An absolute error of 1 in binary64.
constexpr double whole = 0x1p52;

template <class T> T length(const std::vector<T>& x, std::size_t first = 0) {
  using std::sqrt;
  return sqrt(x[first] * x[first] + x[first + 1] * x[first + 1] + x[first + 2] * x[first + 2]);
}

template <class Body> Problem on_a_vector(Body body) {
  return problem_of(kernel_of({vector_group("x", "012")}, body), {1, 12}, {});
}

Problem gate() {
  return on_a_vector(
      [](const auto& x) { return select(length(x) > 5, x[0] / length(x), Traced(0)); });
}

/// What aiming at sites finds alone.
double aimed(const Problem& problem, std::uint64_t evaluations, std::uint64_t seed = 1) {
  SerialExecutor executor;
  const searching::Found found =
      searching::aim_at_sites({&problem, 0, seed, evaluations}, executor);
  BOOST_TEST(found.evaluations <= evaluations / 4);
  return found.best.empty() ? 0 : confirmed(problem, found.best[0]);
}

} // namespace

// The gate's jump is largest at y = z = 1, where it is sqrt(23) / 5.
BOOST_AUTO_TEST_CASE(a_gate_flips_where_its_jump_is_largest) {
  for (const std::uint64_t seed : {1U, 2U, 3U}) {
    BOOST_TEST(aimed(gate(), 4000, seed) > 0.1 * whole);
    BOOST_TEST(aimed(gate(), 200'000, seed) / whole == std::sqrt(23.0) / 5,
               boost::test_tools::tolerance(0.01));
  }
}

BOOST_AUTO_TEST_CASE(an_opaque_subject_is_aimed_at_by_its_meaning) {
  Problem problem = gate();
  const auto native = [](std::span<const double> in, std::span<double> out) {
    const double n = length(std::vector(in.begin(), in.end()));
    out[0] = n > 5 ? in[0] / n : 0;
  };
  problem.kernel.subject = KernelSubject::compiled(native, 1, problem.format);
  BOOST_TEST(aimed(problem, 10'000) > 0.1 * whole);
}

BOOST_AUTO_TEST_CASE(a_branch_that_only_the_meaning_has_is_aimed_at) {
  Problem problem = on_a_vector([](const auto& x) { return x[0] - x[0]; });
  const auto spike = [](const auto& x) {
    return select(abs(length(x) - 9) < 1e-13, x[0], Traced(0));
  };
  problem.kernel.reference = on_a_vector(spike).kernel.reference;
  BOOST_TEST(aimed(problem, 10'000) >= whole);
}

BOOST_AUTO_TEST_CASE(functions_with_jumps_are_aimed_at) {
  const auto jump_of = [](auto function) {
    return aimed(on_a_vector([&](const auto& x) { return function(length(x), x[0]); }), 10'000);
  };
  BOOST_TEST(jump_of([](Traced n, Traced) { return floor(n); }) >= whole);
  BOOST_TEST(jump_of([](Traced n, Traced) { return round(n); }) >= whole);
  BOOST_TEST(jump_of([](Traced n, Traced x) { return fmod(n, x); }) >= 0.99 * whole);
  BOOST_TEST(jump_of([](Traced n, Traced x) { return copysign(x, n - 9); }) >= 2 * whole);
  BOOST_TEST(jump_of([](Traced n, Traced x) { return atan2(n - 9, -x); }) >= 6 * whole);
}

BOOST_AUTO_TEST_CASE(divisors_and_radicands_are_driven_to_zero) {
  BOOST_TEST(aimed(on_a_vector([](const auto& x) { return 1 / (length(x) - 9); }), 10'000) > 1e28);
  // The root of an error of an ulp is about 2^-26.
  BOOST_TEST(aimed(on_a_vector([](const auto& x) { return sqrt(abs(length(x) - 9)); }), 10'000) >
             1e7);
}

BOOST_AUTO_TEST_CASE(a_slerp_flips_a_half_turn_apart_among_unit_quaternions) {
  const std::vector groups{vector_group("a", "wxyz", Role::quaternion),
                           vector_group("b", "wxyz", Role::quaternion)};
  const Kernel kernel = kernel_of(groups, [](const auto& x) {
    const Traced dot = x[0] * x[4] + x[1] * x[5] + x[2] * x[6] + x[3] * x[7];
    const Traced angle = acos(min(abs(dot), Traced(0.9375)));
    const Traced weight = sin(angle / 2) / sin(angle);
    return weight * x[0] + select(dot < 0, -weight, weight) * x[4];
  });
  for (const Format format : {Format::binary32(), Format::binary64(), Format::binary16()}) {
    const Problem problem{kernel,
                          format,
                          DomainBuilder(kernel, format).population({"rotations"}).build(),
                          {compile_criterion(kernel, {})}};
    BOOST_TEST(aimed(problem, 20'000) > std::ldexp(0.5, format.precision - 1));
  }
}

BOOST_AUTO_TEST_CASE(a_flip_is_found_within_a_thin_precondition_and_behind_rare_conditions) {
  const auto is_near = [](const auto& x) { return abs(x[0] * x[1] - 7) < 1e-4 && x[0] > 3 * x[1]; };
  Problem problem = gate();
  problem.kernel.precondition = without_rounding(trace(
      3, [&](const auto& x) { return std::array{select(is_near(x), Traced(1), Traced(0))}; }));
  problem.criteria = {compile_criterion(problem.kernel, {})};
  BOOST_TEST(aimed(problem, 40'000) > 0.9 * whole);

  const auto guarded = [&](const auto& x) {
    return select(is_near(x), select(length(x) > 5, Traced(1), Traced(-1)) * 100, Traced(0));
  };
  BOOST_TEST(aimed(on_a_vector(guarded), 100'000) == 200 * whole);
}

// Of 300 comparisons, all but one choose between arms that meet.
BOOST_AUTO_TEST_CASE(one_jump_is_found_among_hundreds_of_comparisons) {
  const Problem problem = on_a_vector([](const auto& x) {
    Traced sum = 0;
    for (int k = 0; k < 300; ++k) {
      const Traced edge = 4 + k / 32.0;
      sum = sum + select(length(x) > edge, k == 217 ? edge + 1 : edge, length(x));
    }
    return sum;
  });
  BOOST_TEST(aimed(problem, 400'000) > 0.99 * whole);
}

// Annealing alone stays below 5 and 4.2 with ten times this budget.
BOOST_AUTO_TEST_CASE(roundings_are_made_to_add_up) {
  const auto reached = [](const char* name, const char* base) {
    const Kernel& kernel = find_kernel(name);
    const Problem problem = problem_of(kernel, {-1, 1}, {.base = base});
    return confirmed(problem, searched(problem, 1'000'000));
  };
  BOOST_TEST(reached("force_at_site", "norm(f) + tiny") > 5.4);
  BOOST_TEST(reached("mrp_to_dcm", "1") > 4.4);
}

// Each of the 11 products rounds by at most half an ulp of a number in [1, 2).
BOOST_AUTO_TEST_CASE(a_chain_of_products_comes_close_to_its_bound) {
  const Kernel kernel = kernel_of({vector_group("x", "0123456789ab")}, [](const auto& x) {
    Traced product = x[0];
    for (std::size_t k = 1; k < x.size(); ++k) {
      product = product * x[k];
    }
    return product;
  });
  const Problem problem = problem_of(kernel, {1, 1.001}, {.base = "out"});
  SerialExecutor serial;
  const searching::Found found = searching::aim_at_roundings({&problem, 0, 1, 300'000}, serial);
  const double error = confirmed(problem, found.best.at(0));
  BOOST_TEST((error > 0.97 * 5.5 && error < 5.5), error);

  Problem slow = problem;
  slow.filter = nullptr;
  Backwards backwards;
  BOOST_TEST((searching::aim_at_roundings({&slow, 0, 1, 300'000}, backwards).best == found.best));
}

BOOST_AUTO_TEST_CASE(neither_the_order_of_jobs_nor_the_tier_changes_a_flip) {
  Problem problem = gate();
  SerialExecutor serial;
  const searching::Found found = searching::aim_at_sites({&problem, 0, 1, 300'000}, serial);
  problem.filter = nullptr;
  Backwards backwards;
  BOOST_TEST((searching::aim_at_sites({&problem, 0, 1, 300'000}, backwards).best == found.best));
}

// The multiples of the golden ratio that are nearest to a whole number are Fibonacci's.
BOOST_AUTO_TEST_CASE(a_lattice_finds_a_near_multiple) {
  const double golden = (std::sqrt(5.0) - 1) / 2;
  searching::Lattice lattice({{0x1p20, 0}, {0x1p20 * golden, 0x1p-16}});
  searching::SplitMix64 random(1, 0);
  lattice.set_target({0, 832'000 * 0x1p-16});
  BOOST_TEST(lattice.draw(random)[1] * 0x1p16 == 832'040);
}

BOOST_AUTO_TEST_SUITE_END()
