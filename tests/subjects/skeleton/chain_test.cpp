// Both references against exact rationals, and the fast filter against the MPFR tier.
#include <random>

#include <gmpxx.h>

#include "support/harness.hpp"
#include "support/targets.hpp"
#include "ulpgauge/io/experiment/load.hpp"
#include "ulpgauge/kernels/transforms/skinning.hpp"
#include "ulpgauge/measure/error_evaluator.hpp"
#include "ulpgauge/measure/sampler.hpp"
#include "ulpgauge/measure/sweep.hpp"
#include "ulpgauge/model/columns.hpp"
#include "ulpgauge/model/convert.hpp"
#include "ulpgauge/sample/draw.hpp"
#include "ulpgauge/study/proofs.hpp"
#include "ulpgauge/subjects/registry.hpp"
#include "ulpgauge/subjects/skeleton/chain/range_machine.hpp"
#include "ulpgauge/subjects/skeleton/chain/references.hpp"

BOOST_AUTO_TEST_SUITE(chains)
namespace {

using namespace ulpgauge;
using namespace ulpgauge::chain;
using testing::contains;
using Exact = Mat4<mpq_class>;

float uniform(std::mt19937& random) { return static_cast<float>(random() >> 8U) * 0x1p-23F - 1; }

Mat4<float> rigid_link(std::mt19937& random) {
  const Vec4<float> q{uniform(random), uniform(random), uniform(random), uniform(random)};
  const float n = norm(q);
  return compose_transform<float>({uniform(random), uniform(random), uniform(random)},
                                  {q[0] / n, q[1] / n, q[2] / n, q[3] / n}, {1, 1, 1});
}

/// Sheared, with entries of all sizes down to `smallest` binades below 1.
Mat4<float> wild_link(std::mt19937& random, unsigned smallest) {
  Mat4<float> m{{{}, {}, {}, {0, 0, 0, 1}}};
  for (std::size_t k = 0; k < 12; ++k) {
    const float entry = uniform(random);
    m[k / 4][k % 4] = std::ldexp(entry, 1 - static_cast<int>(random() % smallest));
  }
  return m;
}

Exact exactly(const Mat4<float>& m) {
  Exact exact;
  for (std::size_t k = 0; k < 16; ++k) {
    exact[k / 4][k % 4] = m[k / 4][k % 4];
  }
  return exact;
}

bool holds(const Ball& ball, const mpq_class& difference) {
  return abs(difference - ball.mid) <= ball.radius;
}

bool holds(const Interval& enclosure, const mpq_class& x) {
  return mpfr_cmp_q(enclosure.lower().get(), x.get_mpq_t()) <= 0 &&
         mpfr_cmp_q(enclosure.upper().get(), x.get_mpq_t()) >= 0;
}

Trial trial_of(const std::string& text) {
  return std::move(
      read_experiment({"t.toml", text}, "t.toml", ".", read_named_problem).trials.at(0));
}

/// How many of a block's samples the fast filter bounds, each checked against MPFR.
std::size_t filtered(const Problem& problem, std::size_t size = block_lanes) {
  Block points(problem.domain.coordinates.size(), Format::binary64());
  points.resize(size);
  draw(problem.domain.coordinates, 7, 0, points);
  Sampler sampler(problem);
  const Block& inputs = sampler.inputs(points);
  std::vector<LaneBounds> bounds(1);
  problem.filter(problem.kernel, problem.format, problem.criteria)->bound(inputs, bounds);
  ErrorEvaluator evaluator(problem.kernel, problem.format, problem.criteria);
  std::size_t count = 0;
  std::vector<Real> sample;
  for (std::size_t lane = 0; lane < size; ++lane) {
    if (bounds[0].hi[lane] - bounds[0].lo[lane] >= 0) {
      inputs.get(lane, sample);
      const SampleError error = evaluator.confirm(sample, 0);
      BOOST_TEST((error.status == SampleStatus::counted));
      BOOST_TEST(bounds[0].lo[lane] <= error.hi);
      BOOST_TEST(bounds[0].hi[lane] >= error.lo);
      count += bounds[0].hi[lane] - bounds[0].lo[lane] < 1e-6 ? 1U : 0U;
    }
  }
  return count;
}

} // namespace

BOOST_AUTO_TEST_CASE(references_and_corrected_bases_contain_the_rational_truth) {
  std::mt19937 random(1);
  for (const unsigned spread : {0U, 1U, 8U, 40U, 160U}) {
    for (int trial = 0; trial < 20; ++trial) {
      const auto link = [&] {
        return spread == 0 ? rigid_link(random) : wild_link(random, spread);
      };
      PosedJoint<float> joint{link()};
      Exact truth = exactly(joint.world);
      ExactMatrix reference(convert<Interval>(joint.world));
      MatrixError quick;
      for (int depth = 1; depth <= 20; ++depth) {
        const Mat4<float> local = link();
        const PosedSlot<float> slot = pose_slot(joint, local);
        quick = error_of_product(quick, joint.world, local, slot.matrix);
        joint = pose_child(joint, local);
        truth = multiply(truth, exactly(local));
        reference = reference.times(convert<Interval>(local));

        const Vec3<float> position{uniform(random), uniform(random), uniform(random)};
        SkinnedVertex<float> vertex(position);
        VertexError vertex_error(position);
        for (const float weight : {0.3F, 0.6F}) {
          vertex.add(slot, weight);
          vertex_error.add(slot.matrix, quick, weight);
        }
        const MatrixError refined = error_against(reference, joint.world);
        bool is_sound = true;
        for (std::size_t r = 0; r < 3; ++r) {
          for (std::size_t c = 0; c < 4; ++c) {
            const mpq_class error = truth[r][c] - joint.world[r][c];
            is_sound = is_sound && holds(quick.at(r, c), error) && holds(refined.at(r, c), error) &&
                       holds(reference.at(r, c), truth[r][c]) &&
                       abs(error) <= chain_error_bound<float>(slot.corrected_base());
          }
          const mpq_class moved =
              dot(truth[r], Vec4<mpq_class>{position[0], position[1], position[2], 1});
          const mpq_class error = moved * 0.3F + moved * 0.6F - vertex.position()[r];
          is_sound = is_sound && holds(vertex_error.against(vertex.position()[r], r), error) &&
                     abs(error) <= chain_error_bound<float>(vertex.corrected_base());
        }
        BOOST_TEST_REQUIRE(is_sound,
                           "spread " << spread << ", trial " << trial << ", depth " << depth);
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(references_stay_tight_at_depth_4096) {
  std::mt19937 random(2);
  Mat4<float> world = rigid_link(random);
  ExactMatrix reference(convert<Interval>(world));
  MatrixError quick;
  for (int depth = 1; depth <= 4096; ++depth) {
    const Mat4<float> local = rigid_link(random);
    const Mat4<float> next = multiply(world, local);
    quick = error_of_product(quick, world, local, next);
    reference = reference.times(convert<Interval>(local));
    world = next;
  }
  // 4096^2 roundings of a few units in the 128th bit, and of 2^-49 of an error below 2^-15.
  BOOST_TEST(reference.at(0, 3).width().to_double() < 0x1p-98);
  BOOST_TEST(quick.translation_radius < 0x1p-40);
}

BOOST_AUTO_TEST_CASE(the_deepest_chain_of_one_link_is_that_links_power) {
  const Problem problem = trial_of("kernel = 'chain_linear'\nclaim = [{name = 'c'}]").problem;
  const auto product = [&](double depth) {
    // factor, stream, depth, offset, lever, cancel, wander, scale, uneven, origin, q, d, v
    const std::vector<Real> inputs{1, 0,    depth, 0,   0, 0, 0, 1, 1, 0,
                                   1, 0.05, 0.1,   0.1, 0, 0, 0, 0, 0, 0};
    const std::vector<Interval> values =
        problem.kernel.reference.linked_inputs(inputs, problem.format);
    return ColumnReader<Interval>(values).matrix<3>();
  };
  const Mat3<Interval> deepest = product(100'000);
  Mat3<Interval> square = product(0);
  Mat3<Interval> power = square;
  const PrecisionScope finer(512);
  for (unsigned exponent = 100'000; exponent > 0; exponent /= 2) {
    power = exponent % 2 == 1 ? multiply(power, square) : power;
    square = multiply(square, square);
  }
  for (std::size_t k = 0; k < 9; ++k) {
    const Interval& entry = deepest[k / 3][k % 3];
    BOOST_TEST((entry.contains(power[k / 3][k % 3].lower()) &&
                entry.contains(power[k / 3][k % 3].upper())));
    // Each of 2^17 links adds nine widths of a few units in the 128th bit, and two sides.
    BOOST_TEST(entry.width().to_double() < 0x1p-104);
  }
}

BOOST_AUTO_TEST_CASE(the_fast_filter_agrees_with_mpfr_and_settles_most_samples) {
  for (const std::string kernel : {"chain", "chain_linear", "skin_slot", "skinned_vertex"}) {
    for (const std::string inputs :
         {"population = 'lever'", "population = 'free'", "population = 'cancelling'",
          "uneven = 2\nscale = 3", "rescale = 'fold'\nfactor = [1e-4, 1e6]",
          "rescale = 'document'\nfactor = 3190\nagainst = 'exact'"}) {
      std::string text = "kernel = '" + kernel + "'\n[inputs]\n";
      text += inputs +
              "\n[[claim]]\nname = 'c'\nbase = 'b + max(abs(out)) + corrected_chain_base'\n"
              "carry.b = 'parent.b + translation_composition * sqrt(depth)'";
      BOOST_TEST(filtered(trial_of(text).problem) >= 60U, text);
      const Trial in_doubles = trial_of("format = 'binary64'\n" + text);
      BOOST_TEST(filtered(in_doubles.problem, 12) >= 11U, text << "\nin binary64");
    }
  }
}

BOOST_AUTO_TEST_CASE(binary64_chains_tally_alike_on_every_tier_and_target) {
  // The scales of the last two carry some chains, or their bases, out of the range of doubles.
  for (const std::string inputs : {"depth = 8", "depth = 3\nlever = [1e-300, 1e-100]\noffset = 0",
                                   "depth = 24\nscale = 1e30", "depth = 12\nuneven = 1e30"}) {
    for (const std::string kernel : {"chain", "skinned_vertex"}) {
      Problem problem = trial_of("kernel = '" + kernel + "'\nformat = 'binary64'\n[inputs]\n" +
                                 inputs + "\n[[claim]]\nname = 'c'")
                            .problem;
      const auto swept = [&] { return SerialExecutor().run(sweep_stage(problem, 1, 12)); };
      const FastFilterFactory filter = std::exchange(problem.filter, nullptr);
      const Tally slow = swept();
      problem.filter = filter;
      testing::on_every_target([&] { BOOST_TEST((swept() == slow), kernel << ", " << inputs); });
    }
  }
}

BOOST_AUTO_TEST_CASE(the_range_machine_declines_what_it_has_no_rule_for) {
  const auto runs = [](Op op, Rounding rounding, DoubleInterval x,
                       Rounding input = Rounding::subject) {
    const Tape tape{1, {{Op::input, input}, {op, rounding}}, {}, {1}};
    return RangeMachine(tape).run(std::array{x});
  };
  BOOST_TEST(runs(Op::add, Rounding::wide, {1, 1}));
  BOOST_TEST(!runs(Op::add, static_cast<Rounding>(200), {1, 1}));
  BOOST_TEST(runs(Op::add, Rounding::subject, {1, 1}));
  BOOST_TEST(!runs(Op::add, Rounding::subject, {1, 1}, Rounding::wide));
  BOOST_TEST(!runs(Op::sin, Rounding::exact, {1, 1}));
  BOOST_TEST(!runs(Op::sin, Rounding::subject, {1, 1}));
  BOOST_TEST(runs(Op::sqrt, Rounding::exact, {0, 1}));
  BOOST_TEST(!runs(Op::sqrt, Rounding::exact, {-1, 1}));
  BOOST_TEST(!runs(Op::div, Rounding::exact, {0, 1}));
  BOOST_TEST(!runs(Op::less, Rounding::exact, {0, 1}));
  BOOST_TEST(!runs(Op::mul, Rounding::subject, {0x1p100, 0x1p100}));
  BOOST_TEST(!runs(Op::mul, Rounding::wide, {0x1p-600, 0x1p-600}, Rounding::wide));
}

BOOST_AUTO_TEST_CASE(rescaling_by_a_power_of_two_changes_no_bit) {
  const testing::Scratch scratch;
  scratch.write("t.toml", R"(samples = 20
    inputs = {factor = 1024, origin = 3, depth = 5}
    claim = [{name = "same", ulps = 0}]
    [vary]
    kernel = ["chain", "chain_linear", "skin_slot", "skinned_vertex"]
    format = ["binary32", "binary64", "mpfr:100"]
    rescale = ["document", "fold"])");
  const auto run = scratch.shell("ulpgauge run t.toml --out out");
  BOOST_TEST(run.code == 0, run.out << run.err);
}

BOOST_AUTO_TEST_CASE(the_search_and_the_carries_give_their_expected_verdicts) {
  const testing::Scratch scratch;
  for (const std::string name : {"chain-search", "chain-carries"}) {
    const auto file = testing::source_path("experiments/transforms/" + name + ".toml");
    const auto run = scratch.shell("ulpgauge run --out out '" + file.string() + "'");
    BOOST_TEST(run.code == 0, run.out << run.err);
    BOOST_TEST(contains(run.out, "refuted"));
  }
}

BOOST_AUTO_TEST_CASE(bad_settings_are_refused_with_their_cause) {
  const auto refused = [](const std::string& text) {
    return testing::refusal([&] { trial_of("kernel = 'chain'\nclaim = [{name = 'c'}]\n" + text); });
  };
  BOOST_TEST(contains(refused("inputs.depth = 100001"),
                      "t.toml:3: depth = 100001 must be at most 100000"));
  BOOST_TEST(contains(refused("format = 'mpfr:4096'\ninputs.depth = 6251"), "at most 6250"));
  BOOST_TEST(contains(refused("inputs.qw = [1, 0]"), "qw = [1, 0] is an empty range"));
  BOOST_TEST(refused("inputs.offset = [0, 1]") == "(accepted)");
  BOOST_TEST(contains(refused("inputs.population = 'levr'"), "'lever'"));
  BOOST_TEST(contains(refused("inputs.ofset = 1"), "'offset'"));
  BOOST_TEST(contains(refused("inputs.factor = 2"), "needs rescale"));
  BOOST_TEST(contains(refused("carry.b = 'parent'"), "must be a scalar"));
  BOOST_TEST(contains(refused("carry.b = 'b + 1'"), "t.toml:3"));
  BOOST_TEST(contains(refused("carry.chain_base = '1'"), "is taken"));
  BOOST_TEST(contains(refused("models = ['none/*.glb']"), "no model matches"));
  BOOST_TEST(contains(refused("inputs.models = []"), "the list of models is empty"));
  BOOST_TEST(contains(refused("vary.depth = [1, 2, 1]"), "'depth' takes the value '1' twice"));
}

BOOST_AUTO_TEST_CASE(a_claim_with_an_empty_name_is_numbered) {
  BOOST_TEST(trial_of("kernel = 'chain'\nclaim = [{name = ''}]").claims.at(0).name == "claim-1");
}

BOOST_AUTO_TEST_CASE(the_theorem_is_not_applied_to_a_domain_that_may_overflow) {
  const auto is_proved = [](const std::string& inputs) {
    const Trial trial = trial_of("kernel = 'chain'\nclaim = [{name = 'c'}]\n[inputs]\n" + inputs);
    return best_proof(trial.problem, 0).has_value();
  };
  BOOST_TEST(is_proved("depth = 100000"));
  BOOST_TEST(!is_proved("depth = 100000\nscale = 1.001"));
  BOOST_TEST(!is_proved("depth = 200\nscale = 2"));
  BOOST_TEST(!is_proved("population = 'free'\nentries = [-1e20, 1e20]"));
}

BOOST_AUTO_TEST_SUITE_END()
