// Exact nodes are enclosed, and narrowly.
#include "ulpgauge/reference/vector/lane_machine.hpp"

#include <cmath>

#include "containment.hpp"
#include "test_tapes.hpp"
#include "ulpgauge/reference/interval_machine.hpp"
#include "ulpgauge/subjects/registry.hpp"

namespace ulpgauge::lanes {
namespace {

/// a b + c d, in real arithmetic.
Tape two_products() {
  TapeBuilder builder;
  const std::vector<Node> x = builder.inputs(4);
  const Node left = builder.apply(Op::mul, Rounding::exact, x[0], x[1]);
  const Node right = builder.apply(Op::mul, Rounding::exact, x[2], x[3]);
  return builder.finish(std::array{builder.apply(Op::add, Rounding::exact, left, right)});
}

BOOST_AUTO_TEST_SUITE(lane_machine)

BOOST_AUTO_TEST_CASE(both_tiers_contain_the_exact_rational) {
  constexpr std::array ops{Op::add, Op::sub, Op::mul,  Op::add,        Op::sub,   Op::mul,
                           Op::mul, Op::div, Op::div,  Op::fma,        Op::neg,   Op::abs,
                           Op::min, Op::max, Op::less, Op::less_equal, Op::equal, Op::select};
  Random random(3);
  for (const Inputs kind : all_inputs) {
    std::size_t checked = 0;
    for (int trial = 0; trial < 40; ++trial) {
      const Tape tape = random_tape(std::span(ops).first(trial % 2 == 0 ? 12 : 18), Rounding::exact,
                                    trial % 5 == 0, random);
      const Block block = block_of(kind, 4, Format::binary64(), random);
      IntervalMachine slow(tape, Format::binary64());
      std::vector<std::vector<Exact>> truth;
      std::vector<Real> sample;
      for (std::size_t lane = 0; lane < block_lanes; ++lane) {
        truth.push_back(in_rationals(tape, block, lane));
        block.get(lane, sample);
        slow.load(sample);
        slow.enclose();
        const Exact& last = truth[lane][tape.outputs.back()];
        const Interval& x = slow.enclosure(tape.outputs.back());
        if (x.is_bounded() &&
            !(last && to_rational(x.lower()) <= *last && *last <= to_rational(x.upper()))) {
          BOOST_FAIL("an interval misses for " << describe(block, lane));
        }
      }
      checked += check_balls(tape, block, [&](const ScalarBall& ball, Node node, std::size_t lane) {
        return contains(ball, truth[lane][node]);
      });
    }
    BOOST_TEST(checked > 40 * block_lanes * vector_targets().size());
  }
}

BOOST_AUTO_TEST_CASE(roots_binades_and_angles_contain_a_far_narrower_interval) {
  constexpr std::array ops{Op::sqrt, Op::sqrt, Op::sqrt, Op::abs,      Op::mul,       Op::mul,
                           Op::add,  Op::sub,  Op::div,  Op::ulp_base, Op::is_finite, Op::pi,
                           Op::sin,  Op::cos,  Op::asin, Op::acos,     Op::atan2};
  Random random(4);
  const PrecisionScope precision(4400); // Enough to add any two products of doubles.
  std::size_t checked = 0;
  for (std::size_t trial = 0; trial < 140; ++trial) {
    const bool has_angles = trial % 10 == 0;
    const Tape tape =
        random_tape(std::span(ops).first(has_angles ? 17 : 12), Rounding::exact, true, random);
    Block block = block_of(all_inputs[trial % 7], 4, Format::binary64(), random);
    block.resize(has_angles ? 6 : 16);
    std::vector<IntervalMachine> truth(block.size(), {tape, Format::binary64()});
    std::vector<Real> sample;
    for (std::size_t lane = 0; lane < block.size(); ++lane) {
      block.get(lane, sample);
      truth[lane].load(sample);
      truth[lane].enclose();
    }
    checked += check_balls(tape, block, [&](const ScalarBall& ball, Node node, std::size_t lane) {
      const Interval& x = truth[lane].enclosure(node);
      return x.is_bounded() && (x - ball.high - ball.low).magnitude() <= Real(ball.radius);
    });
  }
  BOOST_TEST(checked > 10'000 * vector_targets().size());
}

BOOST_AUTO_TEST_CASE(scaling_by_any_power_of_two_contains_the_exact_rational) {
  TapeBuilder builder;
  const auto exact = exact_operations(builder);
  const std::vector<Node> x = builder.inputs(3);
  const Tape tape = builder.finish(
      std::array{exact(Op::ldexp, x[0], x[2]), exact(Op::ldexp, exact(Op::div, x[0], x[1]), x[2])});
  Random random(5);
  std::size_t checked = 0;
  for (std::size_t trial = 0; trial < 56; ++trial) {
    Block block = block_of(all_inputs[trial % 7], 3, Format::binary64(), random);
    for (double& k : block.column(2)) { // No estimate overflows in the trials that only scale down.
      k = static_cast<double>(random() % (trial % 2 == 0 ? 4400 : 8800)) / 2 - 2200;
    }
    checked += check_balls(tape, block, [&](const ScalarBall& ball, Node node, std::size_t lane) {
      const double a = block.column(0)[lane];
      const double b = node == tape.outputs[0] ? 1 : block.column(1)[lane];
      const Real power = Real::power_of_two(static_cast<long>(block.column(2)[lane]));
      return std::isfinite(a) && std::isfinite(b) && b != 0 &&
             contains(ball, Rational(Rational(a) / b * to_rational(power)));
    });
  }
  BOOST_TEST(checked > 5000 * vector_targets().size());
}

BOOST_AUTO_TEST_CASE(both_tiers_are_tight) {
  const Tape tape = two_products();
  Random random(5);
  for (const Inputs kind :
       {Inputs::ordinary, Inputs::cancelling, Inputs::spread, Inputs::subnormal, Inputs::huge}) {
    const Block block = block_of(kind, 4, Format::binary64(), random);
    const auto size = [&](std::size_t lane) {
      return std::abs(block.column(0)[lane] * block.column(1)[lane]) +
             std::abs(block.column(2)[lane] * block.column(3)[lane]);
    };
    const bool is_extreme = kind == Inputs::subnormal || kind == Inputs::huge;
    for (std::size_t r = 0; r < (is_extreme ? 1U : 3U); ++r) {
      LaneMachine machine(tape, Format::binary64(), requests_for(tape)[r]);
      on_every_target([&] {
        BOOST_TEST_REQUIRE(machine.run(block) == 0U);
        for (std::size_t lane = 0; lane < block_lanes; ++lane) {
          const ScalarBall ball = machine.balls(tape.outputs[0]).at(lane);
          const double allowed = std::array{0x1p-104, 0x1p-51, 0x1p-98}[r] * size(lane) + 0x1p-1020;
          BOOST_TEST((is_void(ball) ? kind == Inputs::huge : ball.radius <= allowed),
                     describe(block, lane));
        }
      });
    }
    IntervalMachine slow(tape, Format::binary64());
    std::vector<Real> sample;
    for (std::size_t lane = 0; lane < block_lanes; ++lane) {
      block.get(lane, sample);
      slow.load(sample);
      slow.enclose();
      const Interval sum = slow.outputs()[0];
      BOOST_TEST(
          (sum.is_bounded() && sum.width() <= (Interval(sum.magnitude()) * 0x1p-127).upper()));
    }
  }
}

BOOST_AUTO_TEST_CASE(the_kernels_lose_few_bits) {
  Random random(6);
  for (const std::string name : {"mat4_product", "force_at_site", "quat_rotate"}) {
    const Tape& tape = find_kernel(name).reference.tape();
    const Block block = block_of(Inputs::ordinary, tape.input_count, Format::binary64(), random);
    for (const std::size_t r : {0U, 2U}) {
      LaneMachine machine(tape, Format::binary64(), requests_for(tape)[r]);
      on_every_target([&] {
        BOOST_TEST_REQUIRE(machine.run(block) == 0U);
        for (std::size_t lane = 0; lane < block_lanes; ++lane) {
          BOOST_TEST(machine.balls(tape.outputs[0]).at(lane).radius < (r == 0 ? 0x1p-96 : 0x1p-80),
                     name);
        }
      });
    }
  }
}

BOOST_AUTO_TEST_CASE(exact_results_have_no_radius_and_select_ignores_the_other_arm) {
  TapeBuilder builder;
  const auto exact = exact_operations(builder);
  const std::vector<Node> x = builder.inputs(2);
  const Node product = exact(Op::mul, x[0], x[1]);
  const Node zero = exact(Op::sub, product, product);
  const Node six = builder.constant(6, Rounding::exact);
  const Node three = exact(Op::div, exact(Op::sqrt, exact(Op::mul, six, six)),
                           builder.constant(2, Rounding::exact));
  const Node fault = exact(Op::div, x[0], zero);
  const Tape tape = builder.finish(
      std::array{exact(Op::sqrt, zero), exact(Op::select, zero, fault, three), fault});
  Random random(7);
  const Block block = block_of(Inputs::spread, 2, Format::binary64(), random);
  LaneMachine machine(tape, Format::binary64());
  on_every_target([&] {
    BOOST_TEST_REQUIRE(machine.run(block) == 0U);
    for (std::size_t lane = 0; lane < block_lanes; ++lane) {
      for (const std::size_t k : {0U, 1U}) {
        const ScalarBall ball = machine.balls(tape.outputs[k]).at(lane);
        BOOST_TEST((ball.high == (k == 0 ? 0 : 3) && ball.low == 0 && ball.radius == 0));
      }
      BOOST_TEST(is_void(machine.balls(tape.outputs[2]).at(lane)));
    }
  });
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace
} // namespace ulpgauge::lanes
