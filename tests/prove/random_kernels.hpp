// Seeded random expressions, for the analyser's tests.
#pragma once

#include <random>

#include "ulpgauge/model/kernel.hpp"
#include "ulpgauge/tape/builder.hpp"
#include "ulpgauge/tape/operations.hpp"

namespace ulpgauge::testing {

constexpr Rounding nearest = Rounding::subject;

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
        in[0] = builder_.apply(comparison, nearest, in[0], any());
      } else if (op == Op::convert) {
        in[0] = builder_.apply(Op::mul, Rounding::wide, in[0], in[1]);
      }
      pool.push_back(builder_.apply(op, nearest, in[0], in[1], in[2]));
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
      const Rounding rounding = op == Op::ulp_base ? nearest : random_->pick(roundings);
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
    case 0: return builder_.apply(Op::div, nearest, a, factor);
    case 1: return builder_.apply(Op::fma, nearest, a, factor, b);
    case 2: {
      const Node condition = builder_.apply(Op::less, nearest, factor, literal());
      return builder_.apply(Op::select, nearest, condition, a, b);
    }
    case 3: return builder_.apply(Op::mul, nearest, a, factor);
    default:
      return builder_.apply(Op::sub, nearest, builder_.apply(Op::mul, nearest, a, factor), b);
    }
  }

  /// Makes input 0 carry an error far above any later rounding, and adds it to an expression of
  /// itself. The two paths then cancel or not, by the signs of the slopes.
  Node two_paths(std::size_t operations) {
    const Node large = builder_.literal("1000000", nearest);
    in_[0] =
        builder_.apply(Op::sub, nearest, builder_.apply(Op::add, nearest, in_[0], large), large);
    std::swap(in_[0], in_[1]);
    const Node far = expression(2, operations);
    return builder_.apply(random_->pick<Op>({Op::add, Op::sub}), nearest, far, in_[1]);
  }

  /// One row of the table, on operands that are exact, constant or far from exact. An operand may
  /// reach the result a second way, so that the sign of a slope counts.
  Node row(Op op) {
    const Node large = builder_.literal("4", nearest);
    std::array<Node, 3> in{};
    for (std::size_t k = 0; k < in.size(); ++k) {
      const Node x = in_[k % 2];
      in[k] = random_->pick<Node>({x, x, literal(), apply(Op::mul, x, literal()),
                                   apply(Op::sub, apply(Op::add, x, large), large)});
    }
    // Constants alone would be folded.
    if (Node& varied = in[random_->below(std::max<std::size_t>(arity(op), 1))];
        builder_.at(varied).op == Op::constant) {
      varied = in_[0];
    }
    const Node result = builder_.apply(op, nearest, in[0], in[1], in[2]);
    return random_->pick<Node>({result, result, apply(Op::add, result, in[random_->below(2)]),
                                apply(Op::sub, result, in[random_->below(2)])});
  }

  /// Branches and whole parts of inexact values, nested, and shared between arms and conditions.
  Node branches(std::size_t count) {
    std::vector<Node> pool{expression(2, 1), apply(Op::mul, in_[0], literal()), in_[1]};
    for (std::size_t k = 0; k < count; ++k) {
      const Node a = apply(random_->pick<Op>({Op::add, Op::mul}), pool.back(), random_->pick(pool));
      const Node b = random_->below(3) == 0 ? literal() : random_->pick(pool);
      const Op op = random_->pick<Op>({Op::less, Op::less, Op::less_equal, Op::equal, Op::floor,
                                       Op::ceil, Op::trunc, Op::round, Op::nearbyint});
      const Node jump = apply(op, a, b);
      pool.push_back(arity(op) == 1 ? apply(Op::sub, jump, b)
                                    : builder_.apply(Op::select, nearest, jump, random_->pick(pool),
                                                     random_->pick(pool)));
    }
    return pool.back();
  }

  /// Feeds one random map of two numbers its own results, so that all is correlated.
  Node recurrence(std::size_t passes) {
    const std::size_t size = 2 + random_->below(3);
    const Random map = *random_;
    std::vector<Node> pool = in_;
    for (std::size_t pass = 0; pass < passes; ++pass) {
      *random_ = map;
      pool = {pool[pool.size() - 2], pool.back()};
      for (std::size_t k = 0; k < size; ++k) {
        const Op op = random_->pick<Op>({Op::add, Op::sub, Op::sub, Op::mul, Op::mul, Op::div,
                                         Op::div, Op::sqrt, Op::abs, Op::atan});
        pool.push_back(
            apply(op, pool.back(), random_->below(4) == 0 ? literal() : random_->pick(pool)));
      }
    }
    return pool.back();
  }

  /// The root of a sum of squares, of weighted squares and of other terms that are not negative.
  Node norm(std::size_t terms) {
    Node sum = 0;
    for (std::size_t k = 0; k < terms; ++k) {
      const Node x = apply(Op::sub, expression(2, random_->below(2)), in_[random_->below(2)]);
      const Node size = apply(Op::abs, expression(2, random_->below(2)), 0);
      const Node square = apply(Op::mul, x, x);
      const Node term = random_->pick<Node>({square, square, apply(Op::mul, square, size), size});
      sum = k == 0 ? term
                   : random_->pick<Node>(
                         {apply(Op::add, sum, term), builder_.apply(Op::fma, nearest, x, x, sum)});
    }
    return apply(Op::sqrt, sum, 0);
  }

  /// Sums of products, which are shared, negated, chosen between and cancelled.
  Node products(std::size_t operations) {
    std::vector<Node> pool = in_;
    const auto any = [&] { return random_->below(6) == 0 ? literal() : random_->pick(pool); };
    for (std::size_t k = 0; k < operations; ++k) {
      const Node last = pool.back();
      const Node other = any();
      const Op op = k == 0 ? Op::mul
                           : random_->pick<Op>({Op::add, Op::add, Op::sub, Op::sub, Op::sub,
                                                Op::mul, Op::mul, Op::neg, Op::select, Op::sqrt});
      pool.push_back(op == Op::select
                         ? builder_.apply(op, nearest, apply(Op::less, in_[0], any()), last, other)
                         : apply(op, last, other));
    }
    return pool.back();
  }

  /// Two products whose factors differ by signs and constants, which are mostly powers of two, and
  /// a result in which their roundings may cancel. Each product has one of `roundings`.
  Node alike_products(const std::vector<Rounding>& roundings = {nearest}) {
    const auto times = [&](Node x, Node y) {
      return builder_.apply(Op::mul, random_->pick(roundings), x, y);
    };
    const Node a = expression(2, random_->below(2));
    const Node b = random_->pick<Node>({a, in_[0], in_[1]});
    const auto multiple = [&](Node x) {
      const Node factor =
          builder_.literal(random_->pick<const char*>({"2", "-2", "4", "1/2", "3"}), nearest);
      return random_->pick<Node>(
          {x, times(factor, x), builder_.apply(Op::neg, builder_.at(x).rounding, x)});
    };
    std::array<Node, 2> terms{};
    for (Node& term : terms) {
      const Node left = multiple(a);
      term = times(left, multiple(b));
      term = multiple(term);
    }
    return apply(random_->pick<Op>({Op::add, Op::sub, Op::sub, Op::div}), terms[0], terms[1]);
  }

  /// A result that reads a polynomial of the two inputs, and an exact condition that keeps the
  /// polynomial in a shell, or the inputs equal or in order, as a population's invariant does.
  std::pair<Node, Tape> on_shell() {
    const Node x = in_[0];
    const Node y = in_[1];
    const Node square = apply(Op::mul, x, x);
    const Node quantity = random_->pick<Node>(
        {apply(Op::add, square, apply(Op::mul, y, y)), apply(Op::sub, square, apply(Op::mul, x, y)),
         apply(Op::sub, y, square), apply(Op::sub, x, y), apply(Op::mul, x, y)});
    const Node other = expression(2, random_->below(3));
    const Node result = apply(random_->pick<Op>({Op::div, Op::div, Op::mul, Op::sub}), other,
                              random_->pick<Node>({quantity, apply(Op::add, quantity, other)}));
    const auto lo = random_->pick<double>({-1, 0, 0.25, 1, 1});
    const double hi = lo + random_->pick<double>({0, 0.125, 0.5, 2});
    const Node shell =
        apply(Op::min, apply(Op::less_equal, builder_.constant(lo, nearest), quantity),
              apply(Op::less_equal, quantity, builder_.constant(hi, nearest)));
    const Node equal = apply(Op::equal, x, y);
    const Node whole = random_->pick<Node>(
        {shell, shell, shell, equal, apply(Op::min, shell, equal), apply(Op::less_equal, x, y)});
    return {result, without_rounding(builder_.finish({&whole, 1}))};
  }

  /// Two results that are equal for some signs and orders of their operands, or nearly so.
  std::array<Node, 2> lookalikes() {
    const Node a = expression(2, random_->below(2));
    const Node b = expression(2, random_->below(2));
    const Node c = random_->below(2) == 0 ? literal() : expression(2, random_->below(2));
    const auto unary = [&](Op op, Node x) { return apply(op, x, 0); };
    const auto root = [&](Node x) { return unary(Op::sqrt, x); };
    const auto times = [&](Node x, Node y) { return apply(Op::mul, x, y); };
    const Node either = random_->pick<Node>({a, b, unary(Op::neg, a)});
    const Node number = literal();
    const Node function = unary(random_->pick<Op>({Op::cos, Op::sin, Op::acos}),
                                apply(Op::sub, a, random_->pick<Node>({a, a, b})));
    return random_->pick<std::array<Node, 2>>(
        {{times(root(a), root(b)), root(times(a, random_->pick<Node>({b, c})))},
         {times(times(root(a), root(a)), c), times(either, c)},
         {times(times(root(a), root(b)), root(c)), root(times(a, b))},
         {root(times(times(number, number), a)), times(number, root(a))},
         {root(times(a, a)), either},
         {apply(Op::div, a, times(b, c)), apply(Op::div, apply(Op::div, either, c), b)},
         {unary(Op::abs, a), either},
         {apply(Op::min, a, b), either},
         {apply(Op::max, a, b), either},
         {builder_.apply(Op::select, nearest, apply(Op::less, a, c), a, b), either},
         {unary(Op::floor, a), number},
         {function, number},
         {apply(Op::atan2, times(a, c), times(b, c)), apply(Op::atan2, a, b)},
         {apply(Op::atan2, times(a, c), b), apply(Op::atan2, a, b)}});
  }

  /// A condition that compares nodes of the tape so far with numbers.
  Tape condition(Rounding rounding) {
    std::array<Node, 2> parts{};
    const std::size_t nodes = builder_.size();
    for (Node& part : parts) {
      std::array sides{static_cast<Node>(random_->below(nodes)), literal()};
      std::swap(sides[0], sides[random_->below(2)]);
      const Op op =
          random_->pick<Op>({Op::less, Op::less, Op::less_equal, Op::less_equal, Op::equal});
      part = builder_.apply(op, Rounding::wide, sides[0], sides[1]);
    }
    const auto [p, q] = parts;
    const Node whole =
        random_->pick<Node>({p, p, builder_.apply(Op::select, Rounding::wide, p, q, p),
                             builder_.apply(Op::select, Rounding::wide, p, p, q)});
    const Tape tape = builder_.finish({&whole, 1});
    return rounding == Rounding::exact ? without_rounding(tape) : tape;
  }

  [[nodiscard]] Kernel kernel(Node output, std::vector<Group> inputs) const {
    Kernel kernel{{.inputs = std::move(inputs), .outputs = {scalar_group("out")}}};
    kernel.define(builder_.finish({&output, 1}));
    return kernel;
  }

private:
  Node apply(Op op, Node a, Node b) { return builder_.apply(op, nearest, a, b); }

  Node literal() {
    return builder_.literal(
        random_->pick<const char*>({"0", "1", "2", "-1/2", "1/8", "3", "1/10", "-4/3", "1/100"}),
        nearest);
  }

  Random* random_;
  TapeBuilder builder_;
  std::vector<Node> in_;
};

inline const std::vector<Group> two_scalars{scalar_group("x"), scalar_group("y")};

} // namespace ulpgauge::testing
