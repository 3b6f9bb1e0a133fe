#include "ulpgauge/model/column_formats.hpp"

#include <set>

#include "support/harness.hpp"
#include "support/targets.hpp"
#include "ulpgauge/measure/sampler.hpp"
#include "ulpgauge/measure/search.hpp"
#include "ulpgauge/measure/sweep.hpp"
#include "ulpgauge/model/domain_builder.hpp"
#include "ulpgauge/model/fault.hpp"
#include "ulpgauge/number/numeral.hpp"
#include "ulpgauge/run/check_table.hpp"
#include "ulpgauge/sample/draw.hpp"

namespace ulpgauge {
namespace {

using testing::contains;
using testing::refusal;

constexpr Format single = Format::binary32();
constexpr Format twice = Format::binary64();

/// The subject's format, and that of `x`.
const std::vector<std::pair<Format, Format>> mixes{{twice, single},
                                                   {single, twice},
                                                   {single, Format::binary16()},
                                                   {twice, Format::binary128()},
                                                   {Format::binary80(), single}};

/// With `x` in a format of its own: out_0 = -x * y in the subject's, and out_1 = x * x in that one.
Kernel mixed_kernel(const Format& own) {
  Kernel kernel{{.name = "mixed",
                 .inputs = {scalar_group("x"), scalar_group("y")},
                 .outputs = {vector_group("out", "01")}}};
  kernel.inputs[0].format = own;
  TapeBuilder builder;
  const std::vector<Node> in = add_columns(builder, kernel.inputs);
  const Rounding fixed = fixed_rounding(own);
  const Node minus_x =
      builder.apply(Op::convert, Rounding::subject, builder.apply(Op::neg, fixed, in[0]));
  const Node product = builder.apply(Op::mul, Rounding::subject, minus_x, in[1]);
  kernel.define(builder.finish(std::array{product, builder.apply(Op::mul, fixed, in[0], in[0])}));
  return kernel;
}

Problem problem_of(const Kernel& kernel, const Format& format) {
  return {kernel,
          format,
          DomainBuilder(kernel, format).range("x", 1, 2).range("y", 1, 2).build(),
          {compile_criterion(kernel, {.base = "ulp", .outputs = {"out_0"}, .limit = 0.25})}};
}

std::vector<std::vector<Real>> first_samples(const Problem& problem) {
  Block points(problem.domain.coordinates.size(), twice);
  points.resize(block_lanes);
  draw(problem.domain.coordinates, 1, 0, points);
  Sampler sampler(problem);
  const Block& inputs = sampler.inputs(points);
  std::vector<std::vector<Real>> samples(block_lanes);
  for (std::size_t lane = 0; lane < block_lanes; ++lane) {
    inputs.get(lane, samples[lane]);
  }
  return samples;
}

long most_bits(const std::vector<std::vector<Real>>& samples, std::size_t column) {
  long bits = 0;
  for (const std::vector<Real>& sample : samples) {
    bits = std::max(bits, mpfr_min_prec(sample[column].get()));
  }
  return bits;
}

Tally swept(const Problem& problem) { return SerialExecutor().run(sweep_stage(problem, 1, 640)); }

check::Result checked(const Kernel& kernel, const Format& format, const std::string& rows) {
  check::Request request = check::default_request(kernel);
  request.format = format;
  request.criterion.limit = 1.0;
  TableReader table(TableText{"rows", "x,y,out_0,out_1\n" + rows}, check::row_columns(request));
  return check::check_table(request, table);
}

} // namespace

BOOST_AUTO_TEST_SUITE(formats_of_columns)

BOOST_AUTO_TEST_CASE(each_input_is_sampled_with_all_the_bits_of_its_format_and_no_more) {
  for (const auto& [format, own] : mixes) {
    Problem problem = problem_of(mixed_kernel(own), format);
    for (int round = 0; round < 2; ++round) {
      const auto samples = first_samples(problem);
      BOOST_TEST(most_bits(samples, 0) == own.precision);
      BOOST_TEST(most_bits(samples, 1) == format.precision);
      problem.domain =
          DomainBuilder(problem.kernel, format).population({"spread", {{"max", 1e3}}}).build();
    }
  }
  const Kernel kernel = mixed_kernel(Format::binary16());
  BOOST_TEST(contains(refusal([&] { DomainBuilder(kernel, twice).range("x", 0, 1e5); }),
                      "overflows binary16"));
  BOOST_TEST(refusal([&] { DomainBuilder(kernel, twice).range("y", 0, 1e5); }) == "(accepted)");
}

BOOST_AUTO_TEST_CASE(ranges_reach_past_those_of_doubles) {
  const Format quad = Format::binary128();
  const Real largest = largest_finite(quad);
  Problem problem = problem_of(mixed_kernel(quad), quad);
  problem.domain = DomainBuilder(problem.kernel, quad)
                       .binades("x", Real::power_of_two(-16000), largest, true)
                       .range("y", -largest, largest)
                       .build();
  const auto samples = first_samples(problem);
  std::set<std::pair<int, long>> regions;
  for (const std::vector<Real>& sample : samples) {
    BOOST_TEST((sample[0].is_finite() && sample[0].binade() >= -16000));
    BOOST_TEST((abs(sample[1]) < largest && sample[1].binade() > 16360));
    regions.emplace(sample[0].sign(), sample[0].binade() / 8192);
  }
  BOOST_TEST(regions.size() == 6U);
  BOOST_TEST((most_bits(samples, 0) == 113 && most_bits(samples, 1) == 113));
}

BOOST_AUTO_TEST_CASE(the_tiers_agree_and_floats_with_doubles_stay_in_lanes) {
  for (const auto& mix : mixes) {
    Problem problem = problem_of(mixed_kernel(mix.second), mix.first);
    problem.criteria.push_back(compile_criterion(problem.kernel, {.base = "abs(x * y)"}));
    problem.filter = nullptr;
    const Tally slow = swept(problem);
    BOOST_TEST((slow[0].counted == 640 && slow[0].exceeded > 0));
    problem.filter = make_ball_filter;
    testing::on_every_target([&] { BOOST_TEST((swept(problem) == slow)); });
    if (!mix.first.emulated && !mix.second.emulated) {
      Block inputs(2, twice);
      inputs.resize(1);
      inputs.column(0)[0] = inputs.column(1)[0] = 1.5;
      const Program program = link_program(problem.kernel, problem.criteria);
      BOOST_TEST(lanes::LaneMachine(program.tape, mix.first).run(inputs) == 0U);
    }
  }
}

BOOST_AUTO_TEST_CASE(a_search_moves_the_bits_that_the_subject_lacks) {
  // With y = 1 the only error is that of converting x, which is half an ulp at a tie.
  Problem problem = problem_of(mixed_kernel(twice), single);
  problem.domain = DomainBuilder(problem.kernel, single).range("x", 1, 2).value("y", 1).build();
  SerialExecutor executor;
  const Candidate worst = search(problem, 0, 1, 20'000, std::nullopt, executor).worst.value();
  const SampleError error = ErrorEvaluator(problem.kernel, single, problem.criteria)
                                .confirm(Sampler(problem).inputs(worst.point), 0);
  BOOST_TEST((error.lo > 0.49999 && error.hi <= 0.5));
}

BOOST_AUTO_TEST_CASE(a_fault_keeps_the_formats) {
  const Kernel faulty = with_fault(mixed_kernel(twice), {InjectedFault::Kind::negated});
  const std::vector<Real> outputs = faulty.subject.run(std::array<Real, 2>{0.1, 1}, single);
  BOOST_TEST((outputs == std::vector<Real>{0.1F, -(0.1 * 0.1)}));
}

BOOST_AUTO_TEST_CASE(an_opaque_subject_may_return_a_wider_number) {
  Kernel kernel = mixed_kernel(twice);
  kernel.outputs[0].format = twice;
  kernel.subject = KernelSubject::compiled(
      [](std::span<const double> in, std::span<double> out) {
        out[0] = -in[0] * in[1];
        out[1] = in[0] * in[0];
      },
      2, single);
  BOOST_TEST((output_formats(kernel, single) == std::vector{twice, twice}));
  const CriterionTally tally = swept(problem_of(kernel, single))[0];
  BOOST_TEST((tally.counted == 640 && tally.exceeded == 0));
}

BOOST_AUTO_TEST_CASE(a_table_is_read_column_by_column) {
  // As doubles, 0.1 and 0.0100000007 would be other numbers.
  const check::Result in_double = checked(mixed_kernel(single), twice,
                                          "0.1,2,-0x1.99999ap-3,"
                                          "0.0100000007\n");
  BOOST_TEST(to_hex(in_double.rows.at(0).outputs[1].computed) == to_hex(0.1F * 0.1F));
  BOOST_TEST((in_double.rows.at(0).outputs[0].exact.lower() == -2 * double{0.1F}));
  const check::Result in_float = checked(mixed_kernel(twice), single, "1e-60,0,-0,1e-120\n");
  BOOST_TEST(name_of(in_float.claim.verdict) == "held");
  BOOST_TEST(in_float.claim.worst.value().inputs.at(0).second == to_hex(1e-60));
  BOOST_TEST(contains(refusal([] { checked(mixed_kernel(single), twice, "1e60,1,1,1\n"); }),
                      "not a finite number of binary32"));
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace ulpgauge
