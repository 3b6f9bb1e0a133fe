#include "ulpgauge/model/domain_builder.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "support/harness.hpp"
#include "ulpgauge/measure/sampler.hpp"
#include "ulpgauge/measure/search.hpp"
#include "ulpgauge/model/columns.hpp"
#include "ulpgauge/number/rational.hpp"
#include "ulpgauge/sample/draw.hpp"
#include "ulpgauge/sample/geometry.hpp"
#include "ulpgauge/subjects/registry.hpp"

using namespace ulpgauge;
using namespace ulpgauge::testing;

BOOST_AUTO_TEST_SUITE(named_populations)

namespace {

using Sample = std::vector<Real>;

/// Groups that the population leaves are zero.
Problem problem_of(const std::string& kernel, const PopulationChoice& choice,
                   const Format& format = Format::binary64()) {
  Problem problem{find_kernel(kernel), format};
  DomainBuilder builder(problem.kernel, format);
  for (const Group& group : problem.kernel.inputs) {
    builder.value(group.name, 0);
  }
  problem.domain = builder.population(choice).build();
  return problem;
}

/// With `at_corners`, every other sample is pushed to the nearest corner of the box.
std::vector<Sample> samples_of(const Problem& problem, std::uint64_t count,
                               bool at_corners = true) {
  const std::vector<Coordinate>& coordinates = problem.domain.coordinates;
  Block points(coordinates.size(), Format::binary64());
  Sampler sampler(problem);
  std::vector<Sample> samples;
  for (std::uint64_t n = 0; n < count; ++n) {
    if (n % block_lanes == 0) {
      draw(coordinates, 5, n, points);
    }
    std::vector<double> point(coordinates.size());
    for (std::size_t c = 0; c < point.size(); ++c) {
      const double x = points.column(c)[n % block_lanes];
      const auto [lo, hi] = coordinates[c].range;
      const double corner = x < lo / 2 + hi / 2 ? lo : hi;
      point[c] = at_corners && n % 2 == 1 ? corner : x;
    }
    samples.push_back(sampler.inputs(point));
  }
  return samples;
}

std::vector<double> doubles(const Sample& sample) {
  std::vector<double> values;
  for (const Real& value : sample) {
    values.push_back(value.to_double());
  }
  return values;
}

Rational squared_norm(const Sample& sample) {
  Rational sum;
  for (const Real& value : sample) {
    sum += to_rational(value) * to_rational(value);
  }
  return sum;
}

bool is_inside(const Sample& sample, const Problem& problem) {
  for (std::size_t c = 0; c < sample.size(); ++c) {
    const DoubleInterval box = problem.domain.box[c];
    if (!(box.lo <= sample[c] && sample[c] <= box.hi) ||
        round_to(sample[c], problem.format) != sample[c]) {
      return false;
    }
  }
  return true;
}

/// In exact rationals.
bool meets_invariant(const Sample& sample, const Domain& domain) {
  const Tape& tape = domain.invariant.value();
  std::vector<Rational> v(tape.code.size());
  for (std::size_t n = 0; n < v.size(); ++n) {
    const Instruction& instruction = tape.code[n];
    const auto [a, b, unused] = instruction.operands;
    switch (instruction.op) {
    case Op::input: v[n] = to_rational(sample[instruction.index]); break;
    case Op::constant: v[n] = Rational(tape.literals[instruction.index]); break;
    case Op::add: v[n] = v[a] + v[b]; break;
    case Op::sub: v[n] = v[a] - v[b]; break;
    case Op::mul: v[n] = v[a] * v[b]; break;
    case Op::min: v[n] = std::min(v[a], v[b]); break;
    case Op::equal: v[n] = v[a] == v[b] ? 1 : 0; break;
    case Op::less_equal: v[n] = v[a] <= v[b] ? 1 : 0; break;
    default: BOOST_FAIL("an invariant has " << name_of(instruction.op));
    }
  }
  return v[tape.outputs[0]] == 1;
}

/// Each kind of invariant, with sizes that are plain, that vary, and that are subnormal in
/// binary16.
std::vector<std::pair<std::string, PopulationChoice>> structured_populations() {
  std::vector<std::pair<std::string, PopulationChoice>> all{
      {"quat_normalise", {"rotations"}}, {"mrp_to_dcm", {"rotations"}},
      {"matrix_to_quat", {"rotations"}}, {"mat4_column", {"rotations"}},
      {"mrp_to_dcm", {"mrp_inside"}},    {"mrp_to_dcm", {"mrp_inside", {{"norm", {1e-9, 0.3}}}}},
      {"mrp_to_dcm", {"mrp_outside"}},   {"mat4_product", {"inverse_pair", {{"scale", {0.3, 7}}}}}};
  for (const PopulationChoice::Value size : {PopulationChoice::Value(1), {0.3, 700}, {3e-7}}) {
    all.push_back({"mat4_column", {"rigid", {{"scale", size}}}});
    for (const char* shape : {"physical", "needle", "rod"}) {
      for (const PopulationChoice::Value cond : {PopulationChoice::Value(1.7), {1, 1e5}}) {
        all.push_back({"inertia_check", {"inertia", {{"cond", cond}, {"size", size}}, shape}});
      }
    }
  }
  return all;
}

} // namespace

BOOST_AUTO_TEST_CASE(every_sample_meets_the_invariant_in_every_format) {
  for (const auto& [kernel, choice] : structured_populations()) {
    for (const Format format :
         {Format::mpfr(2), Format::mpfr(5), Format::binary16(), Format::binary16().flushing(),
          Format::binary64(), Format::mpfr(113)}) {
      const Problem problem = problem_of(kernel, choice, format);
      for (const Sample& sample : samples_of(problem, 24)) {
        BOOST_TEST_REQUIRE(meets_invariant(sample, problem.domain),
                           choice.name << " on " << kernel << " in " << format.name());
      }
    }
  }
}

// The search is rewarded for leaving the ideal population, and its subject sees each point.
BOOST_AUTO_TEST_CASE(every_point_of_a_search_meets_the_invariant) {
  for (const auto& [kernel, population, distance] :
       {std::array{"quat_normalise", "rotations", "dot(q, q) - 1"},
        {"mat4_column", "rigid", "det(a[0:3, 0:3]) - 1"},
        {"inertia_check", "inertia", "1 / det(i)"}}) {
    for (const Format format : {Format::mpfr(8), Format::binary64()}) {
      Problem problem = problem_of(kernel, {population}, format);
      int points = 0;
      const auto watch = [&](std::span<const double> inputs, std::span<double> outputs) {
        BOOST_TEST_REQUIRE(meets_invariant({inputs.begin(), inputs.end()}, problem.domain));
        std::ranges::fill(outputs, 0);
        ++points;
      };
      problem.kernel.subject =
          KernelSubject::compiled(watch, columns_of(problem.kernel.outputs).size(), format);
      problem.criteria = {compile_criterion(problem.kernel, {.error = distance})};
      SerialExecutor executor;
      search(problem, 0, 1, 600, std::nullopt, executor);
      BOOST_TEST(points > 300);
    }
  }
}

BOOST_AUTO_TEST_CASE(the_invariant_is_within_a_few_roundings_of_the_population) {
  const auto meets = [](const Format& format, double w) {
    return meets_invariant({w, 0, 0, 0},
                           problem_of("quat_normalise", {"rotations"}, format).domain);
  };
  BOOST_TEST((meets(Format::binary32(), 1 - 0x1p-24) && !meets(Format::binary32(), 1 - 0x1p-23)));
  BOOST_TEST((!meets(Format::binary64(), 1 + 1e-13) && !meets(Format::binary64(), 1 - 1e-13)));
  const Domain tensors = problem_of("inertia_check", {"inertia", {{"cond", {1, 10}}}}).domain;
  const auto with_product = [&](double xy, double yx) {
    return meets_invariant({0.55, xy, 0, yx, 0.55, 0, 0, 0, 1}, tensors);
  };
  // The moments are 0.55 - xy, 0.55 + xy and 1.
  BOOST_TEST((with_product(0.45, 0.45) && !with_product(0.451, 0.451) && !with_product(0.1, 0.2)));
}

BOOST_AUTO_TEST_CASE(a_column_that_is_set_again_loses_its_conditions) {
  const auto builder = [](const char* kernel, const char* population) {
    return DomainBuilder(find_kernel(kernel), Format::binary64()).population({population});
  };
  BOOST_TEST(!builder("quat_normalise", "rotations").value("qx", 0).build().invariant);
  BOOST_TEST(!builder("quat_normalise", "rotations").range("qx", -1, 1).build().invariant);
  BOOST_TEST(!builder("quat_normalise", "rotations").table({"qw"}, {{0.5}}).build().invariant);
  BOOST_TEST(!builder("quat_normalise", "rotations").population({"spread"}).build().invariant);
  const Problem problem{find_kernel("mat4_product"), Format::binary64(),
                        builder("mat4_product", "rigid").range("a01", -1, 1).build()};
  for (Sample& sample : samples_of(problem, 32)) {
    BOOST_TEST(meets_invariant(sample, problem.domain));
    // The last row of `a` does not hold a01.
    sample[8] = sample[9] = sample[10] = 0;
    BOOST_TEST(!meets_invariant(sample, problem.domain));
  }
}

BOOST_AUTO_TEST_CASE(every_population_stays_in_its_box_in_every_format) {
  for (const char* name : {"rk4_step", "force_at_site", "mat4_product", "mat4_column"}) {
    for (const Population& population : populations()) {
      if (population.pick(slots_of(find_kernel(name).inputs)).empty()) {
        continue;
      }
      for (const Format format : {Format::mpfr(4), Format::binary32(), Format::mpfr(113)}) {
        const Problem problem = problem_of(name, {population.name}, format);
        for (const Sample& sample : samples_of(problem, 16)) {
          BOOST_TEST_REQUIRE(is_inside(sample, problem),
                             population.name << " on " << name << " in " << format.name());
        }
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(the_circle_follows_sine_and_cosine_and_is_exact_at_its_ends) {
  for (int k = -100; k <= 100; ++k) {
    const auto [c, s] = population::on_half_circle(k / 100.0);
    BOOST_TEST(std::abs(std::atan2(s, c) - k * std::numbers::pi / 200) < 1e-9);
  }
  BOOST_TEST((population::on_half_circle(1.0) == Vec<double, 2>{0, 1}));
  BOOST_TEST((population::on_circle(-1.0) == Vec<double, 2>{-1, 0}));
}

// On the 3-sphere a component has the density (2 / pi) sqrt(1 - x^2). Kolmogorov's statistic passes
// 1.95 / sqrt(n) once in a thousand times.
BOOST_AUTO_TEST_CASE(rotations_are_haar) {
  constexpr std::size_t count = 4096;
  const auto samples = samples_of(problem_of("quat_normalise", {"rotations"}), count, false);
  for (const Vec4<double>& axis : {Vec4<double>{1, 0, 0, 0}, {0, 0, 0, 1}, {0.5, -0.5, 0.5, 0.5}}) {
    std::vector<double> values;
    values.reserve(count);
    for (const Sample& sample : samples) {
      values.push_back(dot(axis, ColumnReader(doubles(sample)).vector<4>()));
    }
    std::sort(values.begin(), values.end());
    double distance = 0;
    for (std::size_t k = 0; k < count; ++k) {
      const double x = values[k];
      const double expected = 0.5 + (x * std::sqrt(1 - x * x) + std::asin(x)) / std::numbers::pi;
      distance = std::max(distance, std::abs(expected - (static_cast<double>(k) + 0.5) / count));
    }
    BOOST_TEST(distance < 1.95 / 64);
  }
}

BOOST_AUTO_TEST_CASE(wide_quaternions_are_unit_to_their_own_precision) {
  const Problem problem = problem_of("quat_normalise", {"rotations"}, Format::mpfr(200));
  for (const Sample& sample : samples_of(problem, 64)) {
    BOOST_TEST(std::abs(Rational(squared_norm(sample) - 1).get_d()) < 0x1p-194);
  }
}

BOOST_AUTO_TEST_CASE(mrps_keep_to_their_side_of_the_sphere) {
  for (const Format format : {Format::mpfr(5), Format::binary32(), Format::binary64()}) {
    for (const Sample& s : samples_of(problem_of("mrp_to_dcm", {"mrp_inside"}, format), 128)) {
      BOOST_TEST((squared_norm(s) < 1));
    }
    for (const Sample& s : samples_of(problem_of("mrp_to_dcm", {"mrp_outside"}, format), 128)) {
      BOOST_TEST((squared_norm(s) > 1));
    }
  }
}

BOOST_AUTO_TEST_CASE(an_inverse_pair_multiplies_to_the_identity) {
  const PopulationChoice choice{"inverse_pair", {{"scale", {0.5, 40}}, {"translation", 7}}};
  for (const Sample& sample : samples_of(problem_of("mat4_product", choice), 128)) {
    const std::vector<double> values = doubles(sample);
    ColumnReader in(values);
    const Mat4<double> a = in.matrix<4>();
    const std::vector<double> product = flatten(multiply(a, in.matrix<4>()));
    for (std::size_t k = 0; k < 16; ++k) {
      BOOST_TEST(std::abs(product[k] - (k % 5 == 0 ? 1 : 0)) < 1e-13);
    }
  }
}

// With the largest and the least moment known, the trace gives the third, and the determinant
// confirms all three.
BOOST_AUTO_TEST_CASE(inertia_tensors_have_the_moments_asked_for) {
  for (const auto& [shape, middle] :
       {std::pair{"physical", DoubleInterval{4.5, 5}}, {"needle", {0.5, 0.5}}, {"rod", {5, 5}}}) {
    const PopulationChoice choice{"inertia", {{"cond", 10}, {"size", 5}}, shape};
    for (const Sample& sample : samples_of(problem_of("inertia_check", choice), 64)) {
      const Mat3<double> m = ColumnReader(doubles(sample)).matrix<3>();
      BOOST_TEST((m[0][1] == m[1][0] && m[0][2] == m[2][0] && m[1][2] == m[2][1]));
      const double moment = m[0][0] + m[1][1] + m[2][2] - 5.5;
      BOOST_TEST((moment > middle.lo - 1e-12 && moment < middle.hi + 1e-12));
      BOOST_TEST(std::abs(determinant(m) - 2.5 * moment) < 1e-12);
    }
  }
}

BOOST_AUTO_TEST_CASE(cancelling_sums_are_small_and_often_exactly_zero) {
  int zeros = 0;
  for (const Sample& sample : samples_of(problem_of("mat4_column", {"cancelling"}), 256, false)) {
    Rational sum;
    for (std::size_t k = 0; k < 4; ++k) {
      sum += to_rational(sample[4 + k]) * to_rational(sample[16 + k]);
    }
    BOOST_TEST(std::abs(sum.get_d()) <= 0.125);
    zeros += sum == 0 ? 1 : 0;
  }
  BOOST_TEST((zeros > 96 && zeros < 160));
}

BOOST_AUTO_TEST_CASE(a_range_has_all_the_formats_bits_and_stays_inside) {
  for (const int bits : {3, 11, 60, 113, 700}) {
    Problem problem{find_kernel("mrp_to_dcm"), Format::mpfr(bits)};
    problem.domain = DomainBuilder(problem.kernel, problem.format).range("s", 0.1, 0.7).build();
    int odd = 0;
    for (const Sample& sample : samples_of(problem, 256, false)) {
      odd += mpfr_min_prec(sample[0].get()) == bits ? 1 : 0;
    }
    BOOST_TEST((odd > 96 && odd < 160), bits << " bits: " << odd << " of 256 end in a one");
    for (const Sample& sample : samples_of(problem, 32)) {
      BOOST_TEST((sample[0] >= 0.1 && sample[0] <= 0.7));
    }
  }
}

BOOST_AUTO_TEST_CASE(plain_ranges_need_no_recipe) {
  const Domain domain = DomainBuilder(find_kernel("force_at_site"), Format::binary32())
                            .range("f", -2, 2)
                            .population("s", {"rotations"})
                            .range("s", -1, 1)
                            .build();
  BOOST_TEST_REQUIRE(domain.recipe.code.size() == 6U);
  for (std::uint32_t k = 0; k < 6; ++k) {
    BOOST_TEST(domain.recipe.code[domain.recipe.outputs[k]].index == k);
    BOOST_TEST((domain.coordinates[k].binary32 && domain.coordinates[k].range == domain.box[k]));
  }
}

BOOST_AUTO_TEST_SUITE_END()
