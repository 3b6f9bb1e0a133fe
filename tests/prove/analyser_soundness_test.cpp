// No bound may be beaten: the analyser against every input of a format.
#include <random>

#include "support/harness.hpp"
#include "ulpgauge/measure/criterion.hpp"
#include "ulpgauge/number/double_interval.hpp"
#include "ulpgauge/number/numeral.hpp"
#include "ulpgauge/prove/analyser/analyser.hpp"
#include "ulpgauge/reference/interval_machine.hpp"
#include "ulpgauge/tape/builder.hpp"
#include "ulpgauge/tape/operations.hpp"

using namespace ulpgauge;

namespace {

constexpr Rounding rounded = Rounding::subject;
constexpr std::uint64_t small_budget = 60'000;
/// So few numbers that most expressions meet subnormals, and many overflow.
constexpr Format toy{3, -3, 5, true};

class Random {
public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  std::size_t below(std::size_t count) { return engine_() % count; }
  template <class T> T pick(const std::vector<T>& items) { return items[below(items.size())]; }
  double fraction() { return static_cast<double>(engine_() >> 11U) * 0x1p-53; }

private:
  std::mt19937_64 engine_;
};

class Generator {
public:
  Generator(Random& random, std::size_t inputs) : random_(&random), in_(builder_.inputs(inputs)) {}

  /// Of the first `inputs` inputs. Operands are drawn from all earlier results, so some are shared.
  Node expression(std::size_t inputs, std::size_t operations) {
    std::vector<Node> pool(in_.begin(), in_.begin() + static_cast<long>(inputs));
    const auto any = [&] { return random_->below(5) == 0 ? literal() : random_->pick(pool); };
    for (std::size_t k = 0; k < operations; ++k) {
      const Op op = random_->pick<Op>({Op::add, Op::add, Op::sub, Op::sub, Op::mul, Op::mul,
                                       Op::mul, Op::div, Op::sqrt, Op::abs, Op::neg, Op::min,
                                       Op::max, Op::fma, Op::select, Op::convert});
      std::array<Node, 3> in{any(), any(), any()};
      in[random_->below(arity(op))] = pool.back();
      if (op == Op::select) {
        const Op comparison = random_->pick<Op>({Op::less, Op::less_equal, Op::equal});
        in[0] = builder_.apply(comparison, rounded, in[0], any());
      } else if (op == Op::convert) {
        in[0] = builder_.apply(Op::mul, Rounding::wide, in[0], in[1]);
      }
      pool.push_back(builder_.apply(op, rounded, in[0], in[1], in[2]));
    }
    return pool.back();
  }

  /// Any rows of the table, each in one of `roundings`, on operands of any of them.
  Node mixed(const std::vector<Rounding>& roundings, std::size_t operations) {
    std::vector<Node> pool = in_;
    for (std::size_t k = 0; k < operations; ++k) {
      const Op op = random_->below(4) == 0
                        ? all_operations()[random_->below(all_operations().size())].id
                        : random_->pick<Op>({Op::add, Op::sub, Op::mul, Op::div, Op::convert});
      const Rounding rounding = op == Op::ulp_base ? rounded : random_->pick(roundings);
      std::array<Node, 3> in{};
      for (Node& node : in) {
        node = random_->below(4) == 0 ? literal() : random_->pick(pool);
      }
      if (arity(op) > 0) {
        in[random_->below(arity(op))] = pool.back();
        for (Node& node : in) {
          node = can_round(op) ? node : builder_.apply(Op::convert, rounding, node);
        }
        pool.push_back(builder_.apply(op, rounding, in[0], in[1], in[2]));
      }
    }
    return pool.back();
  }

  /// Linear in inputs 1 and 2, with factors that depend on input 0.
  Node linear(std::size_t depth) {
    if (depth == 0) {
      return in_[1 + random_->below(2)];
    }
    const Node a = linear(depth - 1);
    const Node b = linear(random_->below(depth));
    const Node factor = random_->below(3) == 0 ? literal() : expression(1, random_->below(3));
    switch (random_->below(6)) {
    case 0: return builder_.apply(Op::div, rounded, a, factor);
    case 1: return builder_.apply(Op::fma, rounded, a, factor, b);
    case 2: {
      const Node condition = builder_.apply(Op::less, rounded, factor, literal());
      return builder_.apply(Op::select, rounded, condition, a, b);
    }
    case 3: return builder_.apply(Op::mul, rounded, a, factor);
    default:
      return builder_.apply(Op::sub, rounded, builder_.apply(Op::mul, rounded, a, factor), b);
    }
  }

  /// Makes input 0 carry an error far above any later rounding, and adds it to an expression of
  /// itself. The two paths then cancel or not, by the signs of the slopes.
  Node two_paths(std::size_t operations) {
    const Node large = builder_.literal("1000000", rounded);
    in_[0] =
        builder_.apply(Op::sub, rounded, builder_.apply(Op::add, rounded, in_[0], large), large);
    std::swap(in_[0], in_[1]);
    const Node far = expression(2, operations);
    return builder_.apply(random_->pick<Op>({Op::add, Op::sub}), rounded, far, in_[1]);
  }

  [[nodiscard]] Kernel kernel(Node output, std::vector<Group> inputs) const {
    Kernel kernel{{.inputs = std::move(inputs), .outputs = {scalar_group("out")}}};
    kernel.define(builder_.finish({&output, 1}));
    return kernel;
  }

private:
  Node literal() {
    return builder_.literal(
        random_->pick<const char*>({"0", "1", "2", "-1/2", "1/8", "3", "1/10", "-4/3", "1/100"}),
        rounded);
  }

  Random* random_;
  TapeBuilder builder_;
  std::vector<Node> in_;
};

/// Measures errors with the MPFR reference, which shares nothing with the analyser's rules.
class Referee {
public:
  explicit Referee(const Goal& goal) : tape_(link(goal)), machine_(tape_, goal.format) {}

  /// A lower bound, in ulps; infinite if the computed or the exact value may not exist.
  double error(const std::vector<Real>& inputs) {
    machine_.load(inputs);
    machine_.enclose();
    const Interval& error = machine_.enclosure(tape_.outputs[0]);
    if (!machine_.point(tape_.outputs[2]).is_finite() || error.existence() == Existence::none) {
      return infinity;
    }
    const Interval ulps = abs(error) / machine_.enclosure(tape_.outputs[1]);
    if (error.contains(0)) {
      return 0;
    }
    return ulps.is_bounded() ? ulps.lower().to_double(MPFR_RNDD) : infinity;
  }

private:
  static Tape link(const Goal& goal) {
    TapeBuilder builder;
    const std::vector<Node> in = builder.inputs(goal.box.size());
    const Node computed = builder.splice(goal.kernel->subject.tape(), in)[0];
    const Node exact = builder.splice(goal.kernel->reference.tape(), in)[0];
    const Node eps = builder.apply(Op::eps, Rounding::exact);
    return builder.finish(std::array{
        builder.apply(Op::sub, Rounding::exact, computed, exact),
        builder.apply(Op::mul, Rounding::exact, eps, builder.splice(goal.base, in)[0]), computed});
  }

  Tape tape_;
  IntervalMachine machine_;
};

Goal goal_of(const Kernel& kernel, const Format& format, const std::string& base,
             std::vector<DoubleInterval> box) {
  return {&kernel, format,        {0}, *compile_criterion(kernel, {.base = base}).plain_base,
          base,    std::move(box)};
}

/// Every number of the format from 2^from up to 2^to in size, and zero if that reaches the
/// subnormals, in ascending order.
std::vector<double> numbers_of(const Format& format, int from, int to) {
  std::vector<double> sizes;
  double x = from < format.emin ? 0 : std::ldexp(1, from);
  while (x < std::ldexp(1, to)) {
    sizes.push_back(x);
    x += std::ldexp(1, std::max(x == 0 ? from : std::ilogb(x), format.emin) + 1 - format.precision);
  }
  std::vector<double> numbers;
  for (auto size = sizes.rbegin(); size != sizes.rend() && *size > 0; ++size) {
    numbers.push_back(-*size);
  }
  numbers.insert(numbers.end(), sizes.begin(), sizes.end());
  return numbers;
}

using Grid = std::vector<std::vector<double>>;

/// A run of neighbours, all of one sign unless zero is among `numbers`.
std::vector<double> some_run(Random& random, const std::vector<double>& numbers, std::size_t most) {
  std::vector<double> run;
  const bool has_zero = numbers.size() % 2 == 1;
  std::size_t k = random.below(numbers.size());
  for (const std::size_t end = std::min(k + 1 + random.below(most), numbers.size()); k < end; ++k) {
    if (has_zero || run.empty() || numbers[k] * run[0] > 0) {
      run.push_back(numbers[k]);
    }
  }
  return run;
}

struct Score {
  int bounded = 0;
  int inexact = 0;
  int within_four = 0;

  /// Tries every point of the grid, under a bound for the box around it.
  void check(const Kernel& kernel, const Format& format, const std::string& base,
             const Grid& grid) {
    std::vector<DoubleInterval> box;
    std::size_t points = 1;
    for (const std::vector<double>& axis : grid) {
      const auto [lo, hi] = std::minmax_element(axis.begin(), axis.end());
      box.push_back({*lo, *hi});
      points *= axis.size();
    }
    const Goal goal = goal_of(kernel, format, base, box);
    const std::optional<double> bound = analyse(goal, small_budget).ulps;
    if (!bound) {
      return;
    }
    Referee referee(goal);
    double worst = 0;
    std::vector<Real> inputs(grid.size());
    for (std::size_t n = 0; n < points; ++n) {
      for (std::size_t i = 0, rest = n; i < grid.size(); rest /= grid[i++].size()) {
        inputs[i] = grid[i][rest % grid[i].size()];
      }
      worst = std::max(worst, referee.error(inputs));
    }
    BOOST_TEST(worst <= *bound);
    ++bounded;
    inexact += worst > 0 ? 1 : 0;
    within_four += worst > 0 && *bound <= 4 * worst ? 1 : 0;
  }
};

const std::vector<Group> two_scalars{scalar_group("x"), scalar_group("y")};

} // namespace

BOOST_AUTO_TEST_SUITE(analyser_soundness)

BOOST_AUTO_TEST_CASE(no_input_of_a_small_format_beats_the_bound) {
  constexpr int trials = 1500;
  Score score;
  for (int seed = 0; seed < trials; ++seed) {
    BOOST_TEST_INFO_SCOPE("seed " << seed);
    Random random(static_cast<std::uint64_t>(seed));
    const Format format = seed % 2 == 0 ? toy : Format::mpfr(4);
    const auto numbers = format == toy ? numbers_of(toy, -9, 6) : numbers_of(format, -3, 3);
    Generator generator(random, 2);
    const Node output = generator.expression(2, 1 + random.below(7));
    const Grid grid{some_run(random, numbers, 24), some_run(random, numbers, 24)};
    score.check(generator.kernel(output, two_scalars), format,
                random.pick<std::string>({"1", "1", "abs(out) + tiny", "ulp", "abs(x) + abs(y)"}),
                grid);
  }
  // Refusing everything, or a huge bound, would be sound too.
  BOOST_TEST(score.bounded > trials / 2);
  BOOST_TEST(score.within_four > score.inexact * 2 / 3);
}

BOOST_AUTO_TEST_CASE(no_input_beats_the_bound_where_instructions_have_formats_of_their_own) {
  constexpr int trials = 1500;
  std::vector<Rounding> roundings{rounded, rounded, Rounding::wide};
  // Narrower, wider, neither, and with ranges far from those of doubles.
  for (const Format& format : {toy, Format{2, -1, 3, true}, Format{6, 0, 4, true}, Format::mpfr(7),
                               Format{3, -2000, 2000, true}, Format{54, 50, 60, true}}) {
    roundings.push_back(fixed_rounding(format));
  }
  const Format format = Format::mpfr(4);
  const std::vector<double> numbers = numbers_of(format, -4, 3);
  Score score;
  for (int seed = 0; seed < trials; ++seed) {
    BOOST_TEST_INFO_SCOPE("seed " << seed);
    Random random(static_cast<std::uint64_t>(seed));
    Generator generator(random, 2);
    const Node output = generator.mixed(roundings, 1 + random.below(5));
    const Grid grid{some_run(random, numbers, 12), some_run(random, numbers, 12)};
    score.check(generator.kernel(output, two_scalars), format, "1", grid);
  }
  BOOST_TEST(score.bounded > trials / 2);
  BOOST_TEST(score.within_four > score.inexact * 2 / 3);
}

BOOST_AUTO_TEST_CASE(no_input_beats_a_bound_that_scales_down_into_the_subnormals) {
  constexpr int trials = 150;
  Score score;
  for (int seed = 0; seed < trials; ++seed) {
    BOOST_TEST_INFO_SCOPE("seed " << seed);
    Random random(static_cast<std::uint64_t>(seed));
    Generator generator(random, 3);
    const Node output = generator.linear(1 + random.below(3));
    const std::vector<double> numbers = numbers_of(toy, -9, 1);
    const Grid grid{some_run(random, numbers, 3), numbers, some_run(random, numbers, 40)};
    score.check(generator.kernel(output, {scalar_group("s"), vector_group("f", "xy")}), toy,
                random.pick<std::string>({"norm(f) + tiny", "norm(f) + tiny", "norm(f)",
                                          "max(abs(f)) * (1 + s * s) + tiny / 4"}),
                grid);
  }
  BOOST_TEST(score.inexact > trials / 3);
}

BOOST_AUTO_TEST_CASE(no_sample_of_a_real_format_beats_the_bound) {
  constexpr int trials = 1200;
  Score score;
  for (int seed = 0; seed < trials; ++seed) {
    BOOST_TEST_INFO_SCOPE("seed " << seed);
    Random random(static_cast<std::uint64_t>(seed));
    const auto format =
        random.pick<Format>({Format::binary32(), Format::binary64(), Format::mpfr(70)});
    Generator generator(random, 2);
    const Node output = seed % 2 == 0 ? generator.expression(2, 1 + random.below(10))
                                      : generator.two_paths(1 + random.below(3));
    const int scale =
        seed % 2 == 0 ? random.pick<int>({0, 0, 0, 20, format.emin, format.emin / 2}) : 0;
    Grid grid(2);
    for (std::vector<double>& axis : grid) {
      const double start = 4 * random.fraction() - 2;
      const double width = random.pick<double>({2, 0.1, 1e-6});
      for (int k = 0; k < 12; ++k) {
        axis.push_back(
            round_to(std::ldexp(start + width * random.fraction(), scale), format).to_double());
      }
    }
    score.check(generator.kernel(output, two_scalars), format, "1", grid);
  }
  BOOST_TEST(score.bounded > trials / 2);
  BOOST_TEST(score.within_four > score.inexact / 2);
}

BOOST_AUTO_TEST_SUITE_END()
