// Random preconditions in a format so small that every input can be tried.
#include <random>

#include "support/harness.hpp"
#include "ulpgauge/measure/precondition.hpp"
#include "ulpgauge/reference/interval_machine.hpp"
#include "ulpgauge/tape/builder.hpp"

using namespace ulpgauge;

namespace {

/// Conditions on two inputs, in the shapes that the FPCore reader gives them.
class RandomCondition {
public:
  RandomCondition(unsigned seed, Rounding rounding) : random_(seed), rounding_(rounding) {}

  Tape tape() {
    const Node root = condition(3);
    return builder_.finish({&root, 1});
  }

private:
  template <class T> T any_of(std::initializer_list<T> choices) {
    return choices.begin()[random_() % choices.size()];
  }

  Node number(int depth) {
    if (depth == 0 || random_() % 3 == 0) {
      return random_() % 3 == 0
                 ? builder_.literal(any_of({"0", "1", "-2", "1/10", "7/2", "1/8"}), rounding_)
                 : inputs_[random_() % 2];
    }
    const Op op = any_of({Op::add, Op::sub, Op::mul, Op::div, Op::abs, Op::neg, Op::sqrt, Op::min,
                          Op::log, Op::sin, Op::floor, Op::copysign, Op::atan2, Op::pow});
    const Node a = number(depth - 1);
    return builder_.apply(op, rounding_, a, number(depth - 1));
  }

  Node condition(int depth) {
    if (depth == 0) {
      const Op op = any_of({Op::less, Op::less, Op::less_equal, Op::less_equal, Op::equal});
      const Node a = number(2);
      return builder_.apply(op, rounding_, a, number(1));
    }
    const Node a = condition(depth - 1);
    const Node b = condition(depth - 1);
    switch (random_() % 5) {
    case 0: return builder_.apply(Op::sub, rounding_, builder_.constant(1, rounding_), a);
    case 1: return builder_.apply(Op::select, rounding_, a, a, b);
    case 2: return builder_.apply(Op::select, rounding_, a, b, a);
    case 3: return builder_.apply(Op::min, rounding_, a, b);
    default: return a;
    }
  }

  std::mt19937 random_;
  Rounding rounding_;
  TapeBuilder builder_;
  std::vector<Node> inputs_ = builder_.inputs(2);
};

std::vector<Real> all_numbers(const Format& format) {
  std::vector<Real> numbers;
  for (double x = 0; x <= largest_finite(format); x += 1.0 / 16) {
    if (round_to(x, format) == x) {
      numbers.insert(numbers.end(), {x, -x});
    }
  }
  return numbers;
}

/// How many inputs that may meet the precondition are outside the box, or that fail it are inside a
/// box that is said to be whole.
int misplaced(const Signature& kernel, const Format& format, const AllowedBox& box) {
  IntervalMachine machine(*kernel.precondition, format);
  const std::vector<Real> numbers = all_numbers(format);
  const auto is_in = [](const Real& x, const AllowedRange& r) { return r.lo <= x && x <= r.hi; };
  int count = 0;
  for (std::size_t n = 0; n < numbers.size() * numbers.size(); ++n) {
    const std::array point{numbers[n % numbers.size()], numbers[n / numbers.size()]};
    const bool is_inside = is_in(point[0], box.ranges[0]) && is_in(point[1], box.ranges[1]);
    if (!is_inside || box.is_whole) {
      machine.load(point);
      machine.enclose();
      const Truth holds = machine.outputs()[0] > 0;
      count += (is_inside ? certainly_fails(holds) : certainly(holds)) ? 1 : 0;
    }
  }
  return count;
}

} // namespace

BOOST_AUTO_TEST_SUITE(narrowing)

BOOST_AUTO_TEST_CASE(the_box_keeps_every_input_that_meets_the_precondition) {
  int tighter = 0;
  for (unsigned seed = 0; seed < 150; ++seed) {
    const Format format = seed % 3 == 2 ? Format::ieee(3, 3).flushing() : Format::ieee(3, 3);
    const Signature kernel{
        .inputs = {scalar_group("x"), scalar_group("y")},
        .precondition =
            RandomCondition(seed, seed % 3 == 0 ? Rounding::exact : Rounding::subject).tape()};
    const AllowedBox box = allowed_box(kernel, format);
    BOOST_TEST(misplaced(kernel, format, box) == 0, "seed " << seed);
    const bool is_stated = std::ranges::equal(box.ranges, stated_box(kernel, format).ranges, {},
                                              &AllowedRange::hull, &AllowedRange::hull);
    tighter += is_stated ? 0 : 1;
  }
  BOOST_TEST(tighter >= 20);
}

BOOST_AUTO_TEST_SUITE_END()
