// Every row of the table, in every engine. A new row is tested here with no edit.
#include "ulpgauge/tape/operations.hpp"

#include <random>

#include "reference/vector/containment.hpp"
#include "support/harness.hpp"
#include "ulpgauge/number/numeral.hpp"
#include "ulpgauge/prove/coq/syntax.hpp"
#include "ulpgauge/prove/gappa.hpp"
#include "ulpgauge/reference/interval_machine.hpp"
#include "ulpgauge/subjects/fpcore/core.hpp"
#include "ulpgauge/tape/expression.hpp"

using namespace ulpgauge;

namespace {

using Random = std::mt19937_64;
using Operands = std::array<Interval, 3>;
constexpr Format binary64 = Format::binary64();

template <class Check> void for_each_operation(Check check) {
  for (const Operation& row : all_operations()) {
    if (row.id != Op::input && row.id != Op::constant) {
      BOOST_TEST_INFO_SCOPE(row.name);
      Random random(static_cast<std::uint64_t>(row.id));
      check(row, random);
    }
  }
}

Tape tape_of(const Operation& row, Rounding rounding) {
  TapeBuilder builder;
  const std::vector<Node> x = builder.inputs(3);
  return builder.finish(std::array{builder.apply(row.id, rounding, x[0], x[1], x[2])});
}

Kernel kernel_of(const Operation& row) {
  Kernel kernel{{.name = "k",
                 .inputs = {scalar_group("a"), scalar_group("b"), scalar_group("c")},
                 .outputs = {scalar_group("out")}}};
  kernel.define(tape_of(row, Rounding::subject));
  return kernel;
}

/// Multiples of 1/8 meet the ends of domains, and each other.
double draw(Random& random) {
  const double x = std::ldexp(static_cast<double>(static_cast<std::int64_t>(random())),
                              -63 + static_cast<int>(random() % 4));
  return random() % 4 == 0 ? std::round(8 * x) / 8 + 0.0 : x;
}

Operands draw_box(Random& random, double widest) {
  Operands box;
  for (Interval& side : box) {
    const double lo = draw(random);
    side = {lo, lo + std::abs(draw(random)) / 8 * widest};
  }
  return box;
}

Interval enclosure(const Operation& row, const Operands& x) {
  return apply_exact(row.id, binary64, x[0], x[1], x[2]);
}

/// By the scalar machine, to far more bits than any enclosure here has.
Real value_at(const Operation& row, const std::array<Real, 3>& x) {
  return apply_rounded({row.id, fixed_rounding(Format::mpfr(600).wide())}, binary64, x[0], x[1],
                       x[2]);
}

Interval enclose_expression(std::string_view text, const Operands& at) {
  TapeBuilder builder;
  Scope scope;
  for (const char* name : {"a", "b", "c"}) {
    scope.values[name] = {{}, {builder.input(Rounding::exact)}};
  }
  const Tape tape = builder.finish(compile_expression(text, scope, builder).nodes);
  IntervalMachine machine(tape, binary64);
  machine.load({});
  machine.enclose(at);
  return machine.outputs()[0];
}

bool may_jump(const Operation& row, const Operands& box) {
  return !row.jump.empty() && !certainly(enclose_expression(row.jump, box) != 0);
}

/// Calls `check` at every pair of quarters from -3 to 3 that the row can tell apart. Every kind of
/// jump, kink and tie lies on that grid.
template <class Check> void for_each_quarter(const Operation& row, Check check) {
  for (int a = -12; a <= 12; ++a) {
    for (int b = -12; b <= (row.arity > 1 ? 12 : -12); ++b) {
      BOOST_TEST_INFO_SCOPE(a << "/4 and " << b << "/4");
      check(Operands{a / 4.0, b / 4.0, 5});
    }
  }
}

std::vector<Real> outputs_of(const Tape& tape, const Format& format, std::span<const Real> inputs) {
  RoundedMachine machine(tape, format);
  machine.run(inputs);
  return machine.outputs();
}

} // namespace

BOOST_AUTO_TEST_SUITE(operations)

BOOST_AUTO_TEST_CASE(released_ids_and_arities_never_change) {
  const std::vector<std::vector<std::string>> by_arity{
      {"input", "constant", "eps", "tiny", "pi"},
      {"convert", "neg", "abs", "sqrt", "sin", "cos", "asin", "acos", "ulp_base", "is_finite"},
      {"add", "sub", "mul", "div", "min", "max", "atan2", "less", "less_equal", "equal"},
      {"fma", "select"}};
  std::uint8_t id = 0;
  for (std::size_t count = 0; count < by_arity.size(); ++count) {
    for (const std::string& name : by_arity[count]) {
      BOOST_TEST(name_of(Op{id}) == name);
      BOOST_TEST(arity(Op{id++}) == count);
    }
  }
}

BOOST_AUTO_TEST_CASE(an_enclosure_contains_the_value_at_every_point) {
  for_each_operation([](const Operation& row, Random& random) {
    int checked = 0;
    for (int trial = 0; trial < 300; ++trial) {
      const Operands box = draw_box(random, trial % 2 == 0 ? 8 : 0.5);
      const Interval values = enclosure(row, box);
      for (int sample = 0; sample < 8; ++sample) {
        std::array<Real, 3> x;
        for (std::size_t k = 0; k < 3; ++k) {
          x[k] = std::clamp(Real(draw(random)), box[k].lower(), box[k].upper());
        }
        const Real value = value_at(row, x);
        const bool is_origin = row.id == Op::atan2 && x[0].is_zero() && x[1].is_zero();
        const bool exists = value.is_finite() && !is_origin;
        checked += exists ? 1 : 0;
        BOOST_TEST_REQUIRE(
            (exists ? values.contains(value) : values.existence() != Existence::certain),
            "trial " << trial);
      }
    }
    BOOST_TEST(checked > 200);
  });
}

/// A rule that is as tight as can be gives the hull of what it gives on the halves.
BOOST_AUTO_TEST_CASE(an_enclosure_is_tight) {
  for_each_operation([](const Operation& row, Random& random) {
    int bounded = 0;
    for (int trial = 0; trial < 300; ++trial) {
      const Operands box = draw_box(random, trial % 3);
      const Interval whole = enclosure(row, box);
      if (!whole.is_bounded()) {
        continue;
      }
      ++bounded;
      const std::size_t k = random() % 3;
      Operands left = box;
      Operands right = box;
      left[k] = {box[k].lower(), box[k].midpoint()};
      right[k] = {box[k].midpoint(), box[k].upper()};
      const Interval halves = hull(enclosure(row, left), enclosure(row, right));
      BOOST_TEST((halves.lower() == whole.lower() && halves.upper() == whole.upper()));
      BOOST_TEST((trial % 3 != 0 || whole.width() <= (abs(whole) * 0x1p-127).upper()));
    }
    BOOST_TEST(bounded > 30);
  });
}

/// The mean value theorem, over a short step and over a long one that `jump` allows.
BOOST_AUTO_TEST_CASE(a_derivative_contains_the_difference_quotients) {
  const PrecisionScope precision(400);
  for_each_operation([](const Operation& row, Random& random) {
    // The table has no digamma function to write gamma's derivative with.
    BOOST_TEST((row.libm.empty() || row.name.ends_with("gamma") || !row.derivatives[0].empty()));
    for (std::size_t k = 0; k < row.arity && !row.derivatives[k].empty(); ++k) {
      int narrow = 0;
      for (int trial = 0; trial < 120; ++trial) {
        const double step = trial % 2 == 0 ? 0x1p-100 : 0.5;
        const Operands from{draw(random) + 0x1p-20, draw(random) + 0x1p-21, draw(random)};
        Operands to = from;
        Operands between = from;
        to[k] = from[k] + step;
        between[k] = hull(from[k], to[k]);
        const Interval slope = enclose_expression(row.derivatives[k], between);
        if (slope.is_bounded() && enclosure(row, between).is_bounded() && !may_jump(row, between)) {
          const Interval quotient = (enclosure(row, to) - enclosure(row, from)) / step;
          BOOST_TEST((quotient - slope).contains(0));
          narrow += slope.width() < 0x1p-40 ? 1 : 0;
        }
      }
      BOOST_TEST(narrow > 10);
    }
  });
}

/// A row jumps at a point if a minute step changes its value by much.
BOOST_AUTO_TEST_CASE(a_jump_expression_is_zero_at_every_jump_and_not_everywhere) {
  for_each_operation([](const Operation& row, Random& /*random*/) {
    int jumps = 0;
    int clear = 0;
    for_each_quarter(row, [&](const Operands& point) {
      Operands near = point;
      for (Interval& side : near) {
        side = side + Interval(-0x1p-80, 0x1p-80);
      }
      if (enclosure(row, point).is_bounded() && enclosure(row, near).width() > 0x1p-10) {
        ++jumps;
        BOOST_TEST(may_jump(row, point));
      }
      clear += may_jump(row, near) ? 0 : 1;
    });
    BOOST_TEST((jumps > 0) == !row.jump.empty());
    BOOST_TEST(clear > 10);
  });
}

/// Zeros, negative bases and kinks, which random points miss.
BOOST_AUTO_TEST_CASE(a_derivative_holds_on_either_side_of_a_special_point) {
  for_each_operation([](const Operation& row, Random& /*random*/) {
    for (std::size_t k = 0; k < std::min<std::size_t>(row.arity, 2); ++k) {
      for_each_quarter(row, [&](const Operands& from) {
        Operands to = from;
        Operands between = from;
        to[k] = from[k] + 0.25;
        between[k] = hull(from[k], to[k]);
        if (!row.derivatives[k].empty() && enclosure(row, between).is_bounded() &&
            !may_jump(row, between)) {
          const Interval slope = enclose_expression(row.derivatives[k], between);
          const Interval quotient = 4 * (enclosure(row, to) - enclosure(row, from));
          BOOST_TEST((!slope.is_bounded() || (quotient - slope).contains(0)));
        }
      });
    }
  });
}

BOOST_AUTO_TEST_CASE(lanes_give_the_bits_of_the_scalar_machine) {
  for_each_operation([](const Operation& row, Random& random) {
    for (const Format& format : {Format::binary32(), binary64}) {
      for (const Rounding rounding : {Rounding::subject, Rounding::wide}) {
        std::size_t compared = 0;
        for (const lanes::Inputs kind : lanes::all_inputs) {
          Block block = block_of(kind, 3, format, random);
          block.resize(16);
          compared += lanes::check_bits(tape_of(row, rounding), format, block);
        }
        BOOST_TEST(compared > 0U);
      }
    }
  });
}

BOOST_AUTO_TEST_CASE(balls_contain_a_far_narrower_interval) {
  const PrecisionScope precision(2200);
  for_each_operation([](const Operation& row, Random& random) {
    const Tape tape = tape_of(row, Rounding::exact);
    std::size_t checked = 0;
    for (const lanes::Inputs kind : lanes::all_inputs) {
      Block block = block_of(kind, 3, binary64, random);
      block.resize(6);
      std::vector<Interval> truth;
      for (std::size_t lane = 0; lane < block.size(); ++lane) {
        truth.push_back(
            enclosure(row, {block.column(0)[lane], block.column(1)[lane], block.column(2)[lane]}));
      }
      checked += lanes::check_balls(tape, block, [&](lanes::ScalarBall x, Node, std::size_t lane) {
        return truth[lane].is_bounded() &&
               (truth[lane] - x.high - x.low).magnitude() <= Real(x.radius);
      });
    }
    BOOST_TEST(checked > 0U);
  });
}

BOOST_AUTO_TEST_CASE(fpcore_reads_back_what_it_exports) {
  for_each_operation([](const Operation& row, Random& random) {
    const Kernel kernel = kernel_of(row);
    const std::vector<DoubleInterval> box(3, DoubleInterval::whole());
    const auto core = fpcore::parse_cores(fpcore::export_cores(kernel, binary64, box), "f").at(0);
    BOOST_TEST_REQUIRE(core.unsupported == "");
    for (int trial = 0; trial < 20; ++trial) {
      const std::array<Real, 3> x{draw(random), draw(random), draw(random)};
      BOOST_TEST(to_hex(outputs_of(core.kernel.subject.tape(), binary64, x)[0]) ==
                 to_hex(outputs_of(kernel.subject.tape(), binary64, x)[0]));
    }
  });
}

BOOST_AUTO_TEST_CASE(an_exported_ldexp_rounds_once_at_any_exponent) {
  const std::vector<DoubleInterval> box(3, DoubleInterval::whole());
  for (const double exponent : {3.0, -2.75, -1023.0, -1075.0, 2090.0, -2090.0, 1e300, -1e300}) {
    Kernel with_constant = kernel_of(operation_of(Op::ldexp));
    TapeBuilder builder;
    const Node a = builder.inputs(3)[0];
    with_constant.define(builder.finish(std::array{builder.apply(
        Op::ldexp, Rounding::subject, a, builder.constant(exponent, Rounding::wide))}));
    for (const Kernel& kernel : {with_constant, kernel_of(operation_of(Op::ldexp))}) {
      const auto core = fpcore::parse_cores(fpcore::export_cores(kernel, binary64, box), "f").at(0);
      BOOST_TEST_REQUIRE(core.unsupported == "");
      for (const double x : {0.0, -0.0, 5e-324, 1 + 0x1p-52, -3.0, 1.7e308, HUGE_VAL}) {
        const std::array<Real, 3> inputs{x, exponent, 0};
        BOOST_TEST(to_hex(outputs_of(core.kernel.subject.tape(), binary64, inputs)[0]) ==
                   to_hex(std::ldexp(x, static_cast<int>(std::clamp(exponent, -1e6, 1e6)))));
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(an_export_keeps_an_arguments_format_and_refuses_one_that_flushes) {
  Kernel kernel{{.name = "k", .inputs = {scalar_group("x")}, .outputs = {scalar_group("out")}}};
  kernel.inputs[0].format = Format::binary32();
  TapeBuilder builder;
  const Node x = builder.input(fixed_rounding(Format::binary32()));
  kernel.define(builder.finish(std::array{builder.apply(Op::exp, Rounding::subject, x)}));
  const std::array box{DoubleInterval::whole()};
  const std::string text = fpcore::export_cores(kernel, binary64, box);
  BOOST_TEST(testing::contains(text, "(FPCore ((! :precision binary32 x))"));
  BOOST_TEST(testing::contains(text, "(exp x)"));
  BOOST_CHECK_THROW(fpcore::export_cores(kernel, binary64.flushing(), box), InputError);
}

BOOST_AUTO_TEST_CASE(expressions_call_the_functions_of_libm) {
  for_each_operation([](const Operation& row, Random& /*random*/) {
    if (!row.libm.empty()) {
      TapeBuilder builder;
      Scope scope;
      for (const char* name : {"a", "b", "c"}) {
        scope.values[name] = {{}, {builder.input()}};
      }
      const std::string call =
          fmt::format("{}({})", row.name, std::string("a,b,c").substr(0, 2U * row.arity - 1));
      BOOST_TEST((builder.finish(compile_expression(call, scope, builder).nodes) ==
                  tape_of(row, Rounding::exact)));
    }
  });
}

BOOST_AUTO_TEST_CASE(coq_and_gappa_decline_all_of_libm_that_is_not_algebraic) {
  for_each_operation([](const Operation& row, Random& /*random*/) {
    if (!row.libm.empty() && row.id != Op::abs && row.id != Op::sqrt && row.id != Op::fma) {
      const std::vector<DoubleInterval> box(3, {0.25, 0.5});
      BOOST_TEST(!coq::expressions(tape_of(row, Rounding::subject)));
      BOOST_CHECK_THROW(gappa_script(kernel_of(row), binary64, box), InputError);
    }
  });
}

// Engines take a format that is not emulated for a float or a double.
static_assert(format_of(fixed_rounding({11, -14, 15}), {}).emulated);
static_assert(format_of(fixed_rounding(Format::binary32()), {}) == Format::binary32());

BOOST_AUTO_TEST_SUITE_END()
