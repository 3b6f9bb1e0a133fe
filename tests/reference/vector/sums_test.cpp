// Each form that a sum of products can be planned in contains its exact value.
#include "containment.hpp"
#include "test_tapes.hpp"

namespace ulpgauge::lanes {
namespace {

/// Of inputs a[0..n), b[0..n) and c: the base |a|.|b| + 2^-126, and the error c' - a.b, where c' is
/// c after a trip through the subject's arithmetic.
Tape base_and_error(std::size_t n) {
  TapeBuilder builder;
  const auto exact = exact_operations(builder);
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
  const auto exact = exact_operations(builder);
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
  const auto exact = exact_operations(builder);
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
  const auto exact = exact_operations(builder);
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

BOOST_AUTO_TEST_SUITE(sums)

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

BOOST_AUTO_TEST_CASE(a_factor_that_leaves_the_range_when_scaled_fails_the_block) {
  // Each scaled product is an ordinary number, but x[0] times the scale is not a double.
  for (const auto& [scale, x0, x1] :
       {std::array{0.5, 0x3p-1074, 0x1p1000}, std::array{8.0, 0x1p1023, 0x1p-1000}}) {
    TapeBuilder builder;
    const auto exact = exact_operations(builder);
    const std::vector<Node> x = builder.inputs(2);
    const Node scaled = exact(Op::mul, builder.constant(scale, Rounding::exact), x[0]);
    const Tape tape = builder.finish(std::array{exact(Op::mul, scaled, x[1])});
    Block block(2, Format::binary64());
    block.resize(2); // The planner may scale either factor.
    block.column(0)[0] = block.column(1)[1] = x0;
    block.column(1)[0] = block.column(0)[1] = x1;
    LaneMachine fine(tape, Format::binary64(), requests_for(tape)[2]);
    on_every_target([&] { BOOST_TEST(fine.run(block) == ~std::uint64_t{0}); });
    check_against_rationals(tape, block);
  }
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace
} // namespace ulpgauge::lanes
