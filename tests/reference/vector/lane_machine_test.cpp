#include "ulpgauge/reference/vector/lane_machine.hpp"

#include <cmath>
#include <optional>

#include "awkward_inputs.hpp"
#include "support/targets.hpp"
#include "ulpgauge/number/rational.hpp"
#include "ulpgauge/reference/interval_machine.hpp"
#include "ulpgauge/study/kernels.hpp"
#include "ulpgauge/tape/builder.hpp"

namespace ulpgauge::lanes {
namespace {

using Exact = std::optional<Rational>;
using testing::on_every_target;

/// Later operations mostly read recent ones. With `every_node`, all are outputs, so none is fused.
Tape random_tape(std::span<const Op> ops, Rounding rounding, bool every_node, Random& random) {
  TapeBuilder builder;
  std::vector<Node> nodes = builder.inputs(4);
  nodes.push_back(
      builder.literal(std::array{"0", "1/10", "-4", "1/2", "3"}[random() % 5], rounding));
  const auto pick = [&] {
    return nodes[nodes.size() - 1 - random() % (random() % 2 == 0 ? 2 : nodes.size())];
  };
  while (nodes.size() < 15) {
    const std::array operands{pick(), pick(), pick()};
    nodes.push_back(
        builder.apply(ops[random() % ops.size()], rounding, operands[0], operands[1], operands[2]));
  }
  return builder.finish(std::span(nodes).last(every_node ? 10 : 2));
}

Exact apply_rational(Op op, const Rational& a, const Rational& b, const Rational& c) {
  switch (op) {
  case Op::neg: return -a;
  case Op::abs: return abs(a);
  case Op::add: return a + b;
  case Op::sub: return a - b;
  case Op::mul: return a * b;
  case Op::div: return b == 0 ? Exact() : Rational(a / b);
  case Op::min: return std::min(a, b);
  case Op::max: return std::max(a, b);
  case Op::less: return a < b ? 1 : 0;
  case Op::less_equal: return a <= b ? 1 : 0;
  case Op::equal: return a == b ? 1 : 0;
  default: return a * b + c;
  }
}

std::vector<Exact> in_rationals(const Tape& tape, const Block& block, std::size_t lane) {
  std::vector<Exact> values;
  for (const Instruction& instruction : tape.code) {
    const auto [a, b, c] = instruction.operands;
    const auto at = [&](std::size_t k) {
      return k < arity(instruction.op) ? values[instruction.operands[k]] : Exact(0);
    };
    Exact value;
    if (instruction.op == Op::input) {
      const double x = block.column(instruction.index)[lane];
      value = std::isfinite(x) ? Exact(x) : Exact();
    } else if (instruction.op == Op::constant) {
      value = Rational(tape.literals[instruction.index]);
    } else if (instruction.op == Op::select) {
      value = values[a] ? values[*values[a] != 0 ? b : c] : Exact();
    } else if (at(0) && at(1) && at(2)) {
      value = apply_rational(instruction.op, *at(0), *at(1), *at(2));
    }
    values.push_back(value);
  }
  return values;
}

bool is_void(const ScalarBall& x) {
  return !std::isfinite(x.high) || !std::isfinite(x.low) || !std::isfinite(x.radius);
}

bool contains(const ScalarBall& x, const Exact& truth) {
  return truth && abs(*truth - x.high - x.low) <= x.radius;
}

/// Balls, rough estimates and fine estimates.
std::array<Request, 3> requests_for(const Tape& tape) {
  return {{{tape.outputs}, {tape.outputs, true}, {tape.outputs, true, tape.outputs}}};
}

/// Asks `holds(ball, node, lane)` of every output that is not void, and gives their number.
template <class Check>
std::size_t check_balls(const Tape& tape, const Block& block, Check holds,
                        const Format& format = Format::binary64()) {
  std::size_t checked = 0;
  for (const Request& request : requests_for(tape)) {
    LaneMachine machine(tape, format, request);
    on_every_target([&] {
      const std::uint64_t failed = machine.run(block);
      for (std::size_t lane = 0; lane < block.size(); ++lane) {
        for (const Node node : tape.outputs) {
          const ScalarBall ball = machine.balls(node).at(lane);
          const bool speaks = (failed >> lane & 1U) == 0 && !is_void(ball);
          checked += speaks ? 1 : 0;
          if (speaks && !holds(ball, node, lane)) {
            BOOST_FAIL(name_of(tape.code[node].op) << " misses, with quick " << request.quick
                                                   << " and " << describe(block, lane));
          }
        }
      }
    });
  }
  return checked;
}

std::size_t check_against_rationals(const Tape& tape, const Block& block,
                                    const Format& format = Format::binary64()) {
  std::vector<std::vector<Exact>> truth(block.size());
  for (std::size_t lane = 0; lane < block.size(); ++lane) {
    truth[lane] = in_rationals(tape, block, lane);
  }
  const auto holds = [&](const ScalarBall& ball, Node node, std::size_t lane) {
    return contains(ball, truth[lane][node]);
  };
  return check_balls(tape, block, holds, format);
}

/// Gives the number of lanes compared.
std::size_t check_bits(const Tape& tape, const Format& format, const Block& block) {
  RoundedMachine slow(tape, format);
  std::vector<std::vector<Real>> expected(block.size());
  for (std::size_t lane = 0; lane < block.size(); ++lane) {
    block.get(lane, expected[lane]);
    slow.run(expected[lane]);
    expected[lane] = slow.outputs();
  }
  std::size_t compared = 0;
  LaneMachine machine(tape, format);
  on_every_target([&] {
    const std::uint64_t failed = machine.run(block);
    for (std::size_t lane = 0; lane < block.size(); ++lane) {
      for (std::size_t k = 0; (failed >> lane & 1U) == 0 && k < tape.outputs.size(); ++k) {
        const double got = machine.values(tape.outputs[k])[lane];
        const Real& want = expected[lane][k];
        if (want.is_nan()
                ? !std::isnan(got)
                : Real(got) != want || std::signbit(got) != std::signbit(want.to_double())) {
          BOOST_FAIL(name_of(tape.code[tape.outputs[k]].op)
                     << " differs in " << format.name() << " for " << describe(block, lane));
        }
      }
      compared += (failed >> lane & 1U) == 0 ? 1 : 0;
    }
  });
  return compared;
}

/// a b + c d, in real arithmetic.
Tape two_products() {
  TapeBuilder builder;
  const std::vector<Node> x = builder.inputs(4);
  const Node left = builder.apply(Op::mul, Rounding::exact, x[0], x[1]);
  const Node right = builder.apply(Op::mul, Rounding::exact, x[2], x[3]);
  return builder.finish(std::array{builder.apply(Op::add, Rounding::exact, left, right)});
}

/// Of inputs a[0..n), b[0..n) and c: the base |a|.|b| + 2^-126, and the error c' - a.b, where c' is
/// c after a trip through the subject's arithmetic.
Tape base_and_error(std::size_t n) {
  TapeBuilder builder;
  const auto exact = [&](Op op, auto... operands) {
    return builder.apply(op, Rounding::exact, operands...);
  };
  const std::vector<Node> x = builder.inputs(2 * n + 1);
  Node base = builder.constant(0x1p-126, Rounding::exact);
  Node error = builder.apply(Op::neg, Rounding::subject, x.back());
  for (std::size_t k = 0; k < n; ++k) {
    base = exact(Op::add, base, exact(Op::mul, exact(Op::abs, x[k]), exact(Op::abs, x[n + k])));
    error = exact(Op::sub, error, exact(Op::mul, x[k], x[n + k]));
  }
  return builder.finish(std::array{base, error});
}

/// The sum of x[k] / d / e * x[k + 1] over three k, for inputs x[0..4), d and e.
Tape shared_divisors() {
  TapeBuilder builder;
  const auto exact = [&](Op op, auto... operands) {
    return builder.apply(op, Rounding::exact, operands...);
  };
  const std::vector<Node> x = builder.inputs(6);
  const auto term = [&](std::size_t k) {
    return exact(Op::mul, exact(Op::div, exact(Op::div, x[k], x[4]), x[5]), x[k + 1]);
  };
  return builder.finish(std::array{exact(Op::sub, exact(Op::add, term(0), term(1)), term(2))});
}

/// A sum with this mix of terms. The estimates among its factors are products of inputs.
Tape sum_of(const FineStep::Mix& mix, Random& random) {
  using Kind = FineStep::Kind;
  TapeBuilder builder;
  const auto exact = [&](Op op, auto... operands) {
    return builder.apply(op, Rounding::exact, operands...);
  };
  const std::vector<Node> x = builder.inputs(8);
  const auto estimate = [&](std::size_t k) { return exact(Op::mul, x[k], x[(k + 3) % x.size()]); };
  Node sum = 0;
  for (std::size_t k = 0; k < mix.length; ++k) {
    const Kind kind = mix.kinds[k];
    const Node product = exact(Op::mul, kind == Kind::points ? x[k] : estimate(k),
                               kind < Kind::estimates ? x[4 + k] : estimate(4 + k));
    const bool is_negative = kind < Kind::estimates ? random() % 2 == 0 : kind != Kind::estimates;
    const Node term = is_negative ? exact(Op::neg, product) : product;
    sum = k == 0 ? term : exact(Op::add, sum, term);
  }
  return builder.finish(std::array{sum});
}

/// Sums of up to 12 terms, each a power of two times one or two of the inputs and earlier sums.
Tape scaled_sums(Random& random) {
  TapeBuilder builder;
  const auto exact = [&](Op op, auto... operands) {
    return builder.apply(op, Rounding::exact, operands...);
  };
  std::vector<Node> nodes = builder.inputs(4);
  const auto pick = [&] { return nodes[random() % nodes.size()]; };
  const auto term = [&] {
    const double scale = std::array{1.0, -1.0, 0.5, -8.0, 0x1p100}[random() % 5];
    const Node first = pick();
    return exact(Op::mul, builder.constant(scale, Rounding::exact),
                 random() % 3 == 0 ? first : exact(Op::mul, first, pick()));
  };
  while (nodes.size() < 7) {
    Node sum = term();
    for (std::size_t more = random() % 12; more > 0; --more) {
      sum = exact(Op::add, sum, term());
    }
    nodes.push_back(sum);
  }
  return builder.finish(std::span(nodes).last(2));
}

/// A rounded sum from left to right. Bit k of `products` makes summand k a product, and bit k of
/// `subtracted` takes it away.
Tape rounded_sum(unsigned length, unsigned products, unsigned subtracted) {
  TapeBuilder builder;
  const std::vector<Node> x = builder.inputs(2 * std::size_t{length});
  Node sum = 0;
  for (unsigned k = 0; k < length; ++k) {
    const Node summand = (products >> k & 1U) != 0
                             ? builder.apply(Op::mul, Rounding::subject, x[k], x[length + k])
                             : x[k];
    const Op op = (subtracted >> k & 1U) != 0 ? Op::sub : Op::add;
    sum = k == 0 ? summand : builder.apply(op, Rounding::subject, sum, summand);
  }
  return builder.finish(std::array{sum});
}

BOOST_AUTO_TEST_SUITE(lane_machine)

BOOST_AUTO_TEST_CASE(rounded_operations_keep_their_bits) {
  constexpr std::array ops{
      Op::add,        Op::sub,   Op::mul,      Op::add,    Op::sub,       Op::mul,     Op::mul,
      Op::div,        Op::neg,   Op::abs,      Op::sqrt,   Op::min,       Op::max,     Op::less,
      Op::less_equal, Op::equal, Op::fma,      Op::select, Op::is_finite, Op::convert, Op::sin,
      Op::acos,       Op::atan2, Op::ulp_base, Op::eps,    Op::tiny};
  Random random(1);
  for (const Format& format : {Format::binary32(), Format::binary64()}) {
    for (const Rounding rounding : {Rounding::subject, Rounding::wide}) {
      std::size_t compared = 0;
      for (std::size_t trial = 0; trial < 56; ++trial) {
        const Tape tape = random_tape(ops, rounding, trial % 2 == 0, random);
        compared += check_bits(tape, format, block_of(all_inputs[trial % 7], 4, format, random));
      }
      const std::size_t lanes = 56 * block_lanes * vector_targets().size();
      BOOST_TEST(compared >= (format_of(rounding, format).emulated ? lanes / 2 : lanes));
    }
  }
}

BOOST_AUTO_TEST_CASE(a_short_sum_of_any_shape_is_one_step_and_keeps_its_bits) {
  Random random(9);
  for (unsigned length = 2; length <= longest_dot; ++length) {
    for (unsigned products = 0; products < 1U << length; ++products) {
      for (const unsigned subtracted : {0U, 2U, 4U, 8U, 14U}) {
        const Tape tape = rounded_sum(length, products, subtracted);
        BOOST_TEST(make_plan(tape, Format::binary64(), {tape.outputs}).steps.size() == 1U);
        for (const Format& format : {Format::binary32(), Format::binary64()}) {
          for (const Inputs kind : {Inputs::ordinary, Inputs::special}) {
            BOOST_TEST(check_bits(tape, format, block_of(kind, tape.input_count, format, random)) ==
                       block_lanes * vector_targets().size());
          }
        }
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(a_wide_sum_does_not_take_in_a_narrow_one) {
  TapeBuilder builder;
  const std::vector<Node> x = builder.inputs(3);
  const Node narrow = builder.apply(Op::add, Rounding::subject, x[0], x[1]);
  Tape tape = builder.finish(std::array{builder.apply(Op::add, Rounding::wide, narrow, x[2]),
                                        builder.apply(Op::add, Rounding::subject, narrow, x[2])});
  tape.outputs.pop_back(); // Its narrow reader stays on the tape, but is not wanted.
  Random random(10);
  const Format format = Format::binary32();
  BOOST_TEST(check_bits(tape, format, block_of(Inputs::ordinary, 3, format, random)) > 0U);
}

BOOST_AUTO_TEST_CASE(sums_within_sums_may_be_deeper_than_the_call_stack) {
  TapeBuilder builder;
  const auto add = [&](Op op, Node a, Node b) {
    return builder.apply(op, Rounding::subject, a, b);
  };
  const Node x = builder.input();
  Node sum = x;
  constexpr int depth = 50'000;
  for (int k = 0; k < depth; ++k) {
    sum = add(Op::add, add(Op::sub, x, sum), x);
  }
  const Tape tape = builder.finish(std::array{sum});
  Block block(1, Format::binary64());
  block.resize(1);
  block.column(0)[0] = 3;
  LaneMachine machine(tape, Format::binary64());
  BOOST_TEST(machine.run(block) == 0U);
  BOOST_TEST(machine.values(tape.outputs[0])[0] == 3);
}

BOOST_AUTO_TEST_CASE(every_kernel_keeps_its_bits) {
  Random random(2);
  for (const Kernel& kernel : all_kernels()) {
    for (const Inputs kind : {Inputs::ordinary, Inputs::subnormal, Inputs::huge}) {
      if (!kernel.loop && !kernel.compiled && LaneMachine::supports(kernel.default_format)) {
        Block block = block_of(kind, kernel.subject.input_count, kernel.default_format, random);
        block.resize(13);
        const std::size_t compared = check_bits(kernel.subject, kernel.default_format, block);
        BOOST_TEST((compared > 0 || kind != Inputs::ordinary), kernel.name);
      }
    }
  }
}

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

BOOST_AUTO_TEST_CASE(fused_steps_contain_the_exact_rational) {
  Random random(8);
  const auto check = [&](const Tape& tape, const Format& format) {
    std::size_t checked = 0;
    for (const Inputs kind : all_inputs) {
      const Block block = block_of(kind, tape.input_count, format, random);
      checked += check_against_rationals(tape, block, format);
    }
    BOOST_TEST(checked > 9 * block_lanes * vector_targets().size());
  };
  for (std::size_t n = 2; n <= longest_dot + 1; ++n) {
    const Tape tape = base_and_error(n);
    const Plan plan = make_plan(tape, Format::binary32(), {tape.outputs, true});
    BOOST_TEST(plan.dot_steps.size() == (n <= longest_dot ? 1U : 0U));
    check(tape, Format::binary32());
  }
  const Tape tape = shared_divisors();
  // The product of the reciprocals, the sum of the numerators, and their product.
  BOOST_TEST(make_plan(tape, Format::binary64(), {tape.outputs, true}).sum_steps.size() == 3U);
  check(tape, Format::binary64());
}

BOOST_AUTO_TEST_CASE(every_mix_of_fine_terms_contains_the_exact_rational) {
  Random random(12);
  for (const FineStep::Mix& mix : fine_mixes) {
    const Tape tape = sum_of(mix, random);
    const Plan plan = make_plan(tape, Format::binary64(), requests_for(tape)[2]);
    BOOST_TEST((fine_mixes.at(plan.fine_steps.back().mix) == mix));
    for (const Inputs kind : {Inputs::ordinary, Inputs::cancelling, Inputs::spread}) {
      BOOST_TEST(check_against_rationals(tape, block_of(kind, 8, Format::binary64(), random)) ==
                 3 * block_lanes * vector_targets().size());
    }
  }
}

BOOST_AUTO_TEST_CASE(long_scaled_sums_contain_the_exact_rational) {
  Random random(11);
  std::size_t checked = 0;
  for (std::size_t trial = 0; trial < 70; ++trial) {
    const Tape tape = scaled_sums(random);
    const Block block = block_of(all_inputs[trial % 7], 4, Format::binary64(), random);
    checked += check_against_rationals(tape, block);
  }
  BOOST_TEST(checked > 70 * block_lanes * vector_targets().size());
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
    const Tape& tape = find_kernel(name).meaning;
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
  const auto exact = [&](Op op, auto... operands) {
    return builder.apply(op, Rounding::exact, operands...);
  };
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
