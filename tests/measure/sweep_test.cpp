#include "ulpgauge/measure/sweep.hpp"

#include <cmath>

#include "support/harness.hpp"
#include "support/targets.hpp"
#include "ulpgauge/measure/block_ranker.hpp"
#include "ulpgauge/measure/error_evaluator.hpp"
#include "ulpgauge/measure/sampler.hpp"
#include "ulpgauge/measure/search.hpp"
#include "ulpgauge/model/domain_builder.hpp"
#include "ulpgauge/sample/draw.hpp"
#include "ulpgauge/subjects/registry.hpp"

namespace ulpgauge {
namespace {

using Describe = std::function<void(DomainBuilder&, const std::string& group)>;

/// Describes every group alike. Without `texts`, the criterion is the default base at half an ulp.
Problem problem_of(const Kernel& kernel, const Format& format, const Describe& describe,
                   std::vector<CriterionText> texts = {}) {
  DomainBuilder inputs(kernel, format);
  for (const Group& group : kernel.inputs) {
    describe(inputs, group.name);
  }
  if (texts.empty()) {
    texts.push_back({.base = kernel.default_base, .limit = 0.5});
  }
  Problem problem{kernel, format, inputs.build(), {}};
  for (const CriterionText& text : texts) {
    problem.criteria.push_back(compile_criterion(kernel, text));
  }
  return problem;
}

Describe uniform(double lo, double hi) {
  return [=](DomainBuilder& inputs, const std::string& group) { inputs.range(group, lo, hi); };
}

Describe binades(int lo, int hi) {
  return [=](DomainBuilder& inputs, const std::string& group) {
    inputs.binades(group, std::ldexp(1.0, lo), std::ldexp(1.0, hi), true);
  };
}

Describe population(const std::string& name) {
  return [=](DomainBuilder& inputs, const std::string& /*group*/) { inputs.population({name}); };
}

Tally swept(const Problem& problem, std::uint64_t samples) {
  return SerialExecutor().run(sweep_stage(problem, 1, samples));
}

Tally same_on_every_tier(Problem problem, std::uint64_t samples) {
  problem.filter = nullptr;
  Tally slow = swept(problem, samples);
  problem.filter = make_ball_filter;
  testing::on_every_target([&] {
    BOOST_TEST((swept(problem, samples) == slow),
               problem.kernel.name << " in " << problem.format.name());
  });
  return slow;
}

Block points_of(const Problem& problem, std::uint64_t first) {
  Block points(problem.domain.coordinates.size(), Format::binary64());
  points.resize(block_lanes);
  draw(problem.domain.coordinates, 1, first, points);
  return points;
}

/// Each sample's error by the first criterion, on the first rung of MPFR.
std::vector<SampleError> assessed(const Problem& problem, const Block& inputs) {
  ErrorEvaluator evaluator(problem.kernel, problem.format, problem.criteria);
  std::vector<SampleError> errors;
  std::vector<Real> sample;
  for (std::size_t lane = 0; lane < inputs.size(); ++lane) {
    inputs.get(lane, sample);
    evaluator.load(sample);
    BOOST_TEST_REQUIRE(evaluator.climb());
    errors.push_back(evaluator.error_of(0));
  }
  return errors;
}

/// Every pass must bound some lane of a block, and no bound may miss what MPFR finds.
void check_each_pass(const Problem& problem) {
  Sampler sampler(problem);
  const Block points = points_of(problem, 0);
  const Block& inputs = sampler.inputs(points);
  const std::vector<SampleError> truth = assessed(problem, inputs);
  const auto filter = make_ball_filter(problem.kernel, problem.format, problem.criteria);
  testing::on_every_target([&] {
    std::vector<LaneBounds> bounds(1);
    filter->bound(inputs, bounds);
    do {
      std::size_t bounded = 0;
      for (std::size_t lane = 0; lane < block_lanes; ++lane) {
        const double lo = bounds[0].lo[lane];
        const double hi = bounds[0].hi[lane];
        if (!std::isunordered(lo, hi)) {
          BOOST_TEST((lo <= truth[lane].hi && truth[lane].lo <= hi), "lane " << lane);
          bounded += hi < 2 * lo ? 1 : 0;
        }
      }
      BOOST_TEST(bounded > 0U);
    } while (filter->refine(inputs, bounds));
  });
}

/// How many of 1,280 samples a sweep sends to MPFR.
std::uint64_t slow_samples(const Problem& problem) {
  Sampler sampler(problem);
  BlockRanker ranker(problem.kernel, problem.format, problem.criteria);
  std::vector<RankQuery> queries(1);
  for (std::uint64_t first = 0; first < 1280; first += block_lanes) {
    ranker.read(sampler.inputs(points_of(problem, first)), queries);
  }
  return ranker.slow_samples();
}

constexpr std::array hardware_formats{Format::binary32(), Format::binary64()};

BOOST_AUTO_TEST_SUITE(sweeping)

BOOST_AUTO_TEST_CASE(every_kernel_tallies_alike_on_every_tier_and_target) {
  for (const Kernel& kernel : all_kernels()) {
    if (kernel.is_on_tapes()) {
      const Tally tally =
          same_on_every_tier(problem_of(kernel, kernel.default_format, uniform(-1, 1)), 70);
      BOOST_TEST(tally[0].counted + tally[0].excluded + tally[0].unresolved == 70U);
    }
  }
}

BOOST_AUTO_TEST_CASE(so_do_subnormals_overflow_and_cancellation) {
  for (const Format& format : hardware_formats) {
    const int least = format.emin - format.precision + 1;
    for (const std::string name :
         {"mat4_column", "force_at_site", "inertia_solve", "quat_normalise"}) {
      for (const Describe& inputs :
           {binades(least, format.emin + 2), binades(least / 2, format.emin / 2 + 4),
            binades(format.emax / 2 - 2, format.emax / 2 + 1), binades(least, format.emax)}) {
        same_on_every_tier(problem_of(find_kernel(name), format, inputs), 40);
      }
    }
    for (const std::string name : {"cancelling", "inverse_pair"}) {
      same_on_every_tier(
          problem_of(find_kernel("mat4_product"), format, population(name),
                     {{.base = "abs(out) + tiny", .limit = 4}, {.base = "product_operand"}}),
          100);
    }
  }
}

BOOST_AUTO_TEST_CASE(so_do_small_and_flushing_formats) {
  for (const char* format_name :
       {"binary16", "bfloat16", "mpfr:11", "binary32-ftz", "binary64-ftz"}) {
    const Format format = Format::parse(format_name);
    const int least = format.emin - format.precision + 1;
    for (const std::string name : {"mat4_column", "force_at_site", "quat_exp"}) {
      for (const Describe& inputs : {uniform(-1, 1), binades(least, format.emax)}) {
        same_on_every_tier(problem_of(find_kernel(name), format, inputs), 40);
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(tiny_and_huge_samples_stay_in_lanes_with_the_same_tallies) {
  const auto first_within = [](double size) -> Describe {
    return [=](DomainBuilder& inputs, const std::string& group) {
      group == "a" || group == "f" ? inputs.range(group, -size, size) : inputs.range(group, -1, 1);
    };
  };
  for (const std::string name : {"quat_product", "mat4_column", "force_at_site"}) {
    for (const Describe& inputs :
         {first_within(1e-160), first_within(1e-300), first_within(1e-315), first_within(1e300)}) {
      const Problem problem = problem_of(find_kernel(name), Format::binary64(), inputs);
      same_on_every_tier(problem, 200);
      BOOST_TEST(slow_samples(problem) < 13U, name);
    }
  }
  const Problem any_size =
      problem_of(find_kernel("quat_product"), Format::binary64(), binades(-1074, 1023));
  same_on_every_tier(any_size, 400);
  BOOST_TEST(slow_samples(any_size) < 13U);
}

BOOST_AUTO_TEST_CASE(a_search_among_subnormals_finds_the_same_witness_on_every_tier) {
  Problem problem =
      problem_of(find_kernel("quat_product"), Format::binary64(), uniform(-1e-155, 1e-155));
  const auto searched = [&] {
    SerialExecutor executor;
    return search(problem, 0, 1, 3000, std::nullopt, executor);
  };
  problem.filter = nullptr;
  const CriterionTally slow = searched();
  problem.filter = make_ball_filter;
  testing::on_every_target([&] { BOOST_TEST((searched() == slow)); });
}

BOOST_AUTO_TEST_CASE(wide_formats_are_judged_in_lanes_with_the_same_tallies) {
  for (const char* format_name : {"mpfr:30", "binary80", "mpfr:113", "binary128"}) {
    const Format format = Format::parse(format_name);
    for (const std::string name : {"mat4_column", "force_at_site", "quat_normalise"}) {
      same_on_every_tier(problem_of(find_kernel(name), format, binades(-1000, 1000)), 20);
      const Problem problem = problem_of(find_kernel(name), format, uniform(-1, 1));
      same_on_every_tier(problem, 70);
      BOOST_TEST(slow_samples(problem) < 13U, name << " in " << format_name);
    }
    same_on_every_tier(problem_of(find_kernel("quat_exp"), format, uniform(-2, 2)), 20);
  }
}

BOOST_AUTO_TEST_CASE(so_does_every_kind_of_criterion) {
  const std::vector<CriterionText> texts{
      {.base = "ulp", .limit = 2},
      {.base = "norm(v)", .error = "norm(computed - out)", .limit = 1},
      {.base = "norm(v)", .abs = 1e-17, .rel = 1e-16, .limit = 0},
      {.base = "if(vx > 0, sqrt(vx), 0)", .outputs = {"out_x"}, .limit = 1},
      {.base = "sqrt(vy)"},
      {.error = "computed[0] > out[0] and vx < 0",
       .in_ulps = false,
       .watches_outputs = false,
       .limit = 0.5},
      {.error = "atan2(norm(cross(computed, out)), dot(computed, out))", .in_ulps = false}};
  for (const Format& format : hardware_formats) {
    const Tally tally = same_on_every_tier(
        problem_of(find_kernel("quat_rotate"), format, uniform(-1, 1), texts), 100);
    BOOST_TEST(tally[3].histogram.at(infinite_bin) > 20U);
    BOOST_TEST(tally[4].excluded > 20U);
    for (const CriterionText& text :
         texts) { // Alone, a criterion gets no help from the others' doubts.
      same_on_every_tier(problem_of(find_kernel("quat_rotate"), format, uniform(0.1, 1), {text}),
                         64);
    }
  }
}

BOOST_AUTO_TEST_CASE(each_pass_of_the_fast_filter_bounds_the_error_itself) {
  for (const Format& format : hardware_formats) {
    for (const std::string name : {"mat4_product", "force_at_site", "rk4_step"}) {
      const Kernel& kernel = find_kernel(name);
      for (const std::string& base : {kernel.default_base, std::string("abs(out)")}) {
        BOOST_TEST_CONTEXT(name << " over " << base << " in " << format.name()) {
          check_each_pass(problem_of(kernel, format, uniform(-1, 1), {{.base = base}}));
        }
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(a_negative_base_is_refused_by_the_fast_filter_too) {
  const Problem problem =
      problem_of(find_kernel("quat_rotate"), Format::binary64(), uniform(-1, 1), {{.base = "vx"}});
  BOOST_TEST(testing::contains(testing::refusal([&] { swept(problem, 64); }), "negative"));
}

BOOST_AUTO_TEST_CASE(a_compiled_subject_is_filtered_and_its_nans_are_infinite_errors) {
  Kernel kernel = find_kernel("quat_normalise");
  const auto normalise = [](std::span<const double> q, std::span<double> out) {
    const double norm = std::hypot(std::hypot(q[0], q[1]), std::hypot(q[2], q[3]));
    std::transform(q.begin(), q.end(), out.begin(),
                   [&](double x) { return q[0] > 0.5 ? std::nan("") : x / norm; });
  };
  kernel.subject = KernelSubject::compiled(normalise, 4, Format::binary64());
  const Problem problem = problem_of(kernel, Format::binary64(), uniform(-1, 1));
  BOOST_TEST(same_on_every_tier(problem, 200)[0].histogram.at(infinite_bin) > 20U);
  BOOST_TEST(slow_samples(problem) == 0U);
}

BOOST_AUTO_TEST_CASE(the_fast_filter_settles_nearly_everything) {
  for (const Format& format :
       {Format::binary16(), Format::mpfr(11), Format::binary32().flushing()}) {
    BOOST_TEST(slow_samples(problem_of(find_kernel("mat4_product"), format, uniform(-1, 1))) < 13U);
  }
  for (const Format& format : hardware_formats) {
    const Kernel& product = find_kernel("mat4_product");
    for (const Problem& problem : {problem_of(product, format, uniform(-1, 1)),
                                   problem_of(product, format, population("cancelling")),
                                   problem_of(product, format, population("inverse_pair")),
                                   problem_of(product, format, uniform(3, 3)),
                                   problem_of(find_kernel("force_at_site"), format, uniform(-1, 1)),
                                   problem_of(find_kernel("quat_exp"), format, uniform(-2, 2)),
                                   problem_of(find_kernel("quat_slerp"), format, uniform(-1, 1)),
                                   problem_of(find_kernel("rk4_step"), format, uniform(0, 0.1))}) {
      testing::on_every_target(
          [&] { BOOST_TEST(slow_samples(problem) < 13U, problem.kernel.name); });
    }
  }
}

BOOST_AUTO_TEST_CASE(tallies_and_ranks_are_those_of_confirming_each_sample) {
  const Problem problem =
      problem_of(find_kernel("force_at_site"), Format::binary64(), uniform(-1, 1));
  const Block points = points_of(problem, 0);
  Sampler sampler(problem);
  ErrorEvaluator evaluator(problem.kernel, problem.format, problem.criteria);
  Tally expected(1);
  std::vector<RankQuery> queries{{RankQuery::Ask::each_above_floor}};
  std::array<Rank, block_lanes> ranks{};
  for (std::size_t lane = 0; lane < block_lanes; ++lane) {
    std::vector<double> point(points.columns());
    for (std::size_t c = 0; c < point.size(); ++c) {
      point[c] = points.column(c)[lane];
    }
    const SampleError error = evaluator.confirm(sampler.inputs(point), 0);
    ranks[lane] = cell_of(error.lo) | (error.exceeds ? exceeds_limit : 0);
    merge(expected, {{1,
                      0,
                      0,
                      error.exceeds ? 1U : 0U,
                      {{bin_of(ranks[lane]), 1}},
                      Candidate{ranks[lane], lane, point}}});
    queries[0].floor[lane] = ranks[lane] + lane % 2;
  }
  BOOST_TEST((swept(problem, block_lanes) == expected));

  for (const FastFilterFactory& filter :
       {FastFilterFactory(make_ball_filter), FastFilterFactory()}) {
    BlockRanker(problem.kernel, problem.format, problem.criteria, filter)
        .read(sampler.inputs(points), queries);
    for (std::size_t lane = 0; lane < block_lanes; ++lane) {
      const Rank rank = queries[0].rank[lane];
      BOOST_TEST((lane % 2 == 0 ? rank == ranks[lane] : rank < queries[0].floor[lane]));
    }
  }
}

BOOST_AUTO_TEST_CASE(a_block_of_inputs_is_its_samples_one_by_one) {
  for (const Format& format :
       {Format::binary32(), Format::binary64(), Format::mpfr(11), Format::mpfr(113)}) {
    const Kernel& kernel = find_kernel("quat_rotate");
    const Domain domain = DomainBuilder(kernel, format)
                              .population({"rotations"})
                              .range("v", -1, 1)
                              .table({"vx"}, {{1.5}, {-2}, {0.25}})
                              .build();
    const Problem problem{kernel, format, domain, {}};
    const Block points = points_of(problem, 5);
    Sampler sampler(problem);
    const Block inputs = sampler.inputs(points);
    std::vector<Real> sample;
    for (std::size_t lane = 0; lane < block_lanes; ++lane) {
      std::vector<double> point(points.columns());
      for (std::size_t c = 0; c < point.size(); ++c) {
        point[c] = points.column(c)[lane];
      }
      inputs.get(lane, sample);
      BOOST_TEST((sample == sampler.inputs(point)), format.name());
    }
  }
}

BOOST_AUTO_TEST_CASE(counts_and_sample_numbers_go_past_2_to_the_32) {
  const Problem problem =
      problem_of(find_kernel("quat_normalise"), Format::binary64(), uniform(-1, 1));
  constexpr std::uint64_t wrap = std::uint64_t{1} << 32U;
  const Stage stage = sweep_stage(problem, 1, 2 * wrap + 5);
  const Stage::Worker worker = stage.make_worker();
  const Tally first = worker(0);
  const std::uint64_t size = first[0].counted;
  Tally last = worker(stage.jobs - 1);
  BOOST_TEST((stage.jobs - 1) * size + last[0].counted == stage.samples);
  BOOST_TEST(last[0].worst->number >= (stage.jobs - 1) * size);
  BOOST_TEST(last[0].worst->point[0] == points_of(problem, last[0].worst->number).column(0)[0]);
  BOOST_TEST(last[0].worst->point[0] !=
             points_of(problem, last[0].worst->number % wrap).column(0)[0]);

  Tally total = first;
  for (int doubling = 0; doubling < 32; ++doubling) {
    merge(total, Tally(total));
  }
  BOOST_TEST(total[0].counted == size * wrap);
  BOOST_TEST(total[0].histogram.begin()->second == first[0].histogram.begin()->second * wrap);
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace
} // namespace ulpgauge
