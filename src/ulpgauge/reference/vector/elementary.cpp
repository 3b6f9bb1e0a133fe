// Each function is an identity that takes its argument to a point of a table and a small rest, for
// which there is a series. Ball arithmetic carries the radii, so no function has an error analysis
// of its own: its identity need only hold wherever nothing in it is void. Where a midpoint picks
// among identities, each holds on either side of the choice.
#include "ulpgauge/reference/vector/elementary.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <vector>

#include "ulpgauge/reference/interval_machine.hpp"

namespace ulpgauge::lanes {
namespace {

using Balls = BallBlock;
using enum Series::Divisors;

/// Enough for the three words of a modulus.
constexpr int table_bits = 192;
/// The points of a table in each unit, or in each quarter turn.
constexpr int steps = 128;

Interval exact(Op op, const Interval& x) { return apply_exact(op, {}, x, {}, {}); }

Balls filled(const Interval& x) {
  return lane_by_lane([ball = ball_around(x)](std::size_t) { return ball; });
}

struct Constants {
  Balls zero = filled(0);
  Balls half = filled(0.5);
  Balls one = filled(1);
  Balls two = filled(2);
  Balls third = filled(Interval(1) / 3);
  Balls pi = filled(Interval::pi());
  Balls ln2 = filled(exact(Op::log, 2));
  Balls log2e = filled(1 / exact(Op::log, 2));
  Balls log10e = filled(1 / exact(Op::log, 10));

  Modulus step{Interval(1) / steps};
  Modulus angle_step{Interval::pi() / (2 * steps)};
  Modulus exponent_step{exact(Op::log, 2) / steps};

  Series sin{{1, 0, -1, 0}, factorials};
  Series cos_minus_one{{0, -1, 0, 1}, factorials};
  Series expm1{{1, 1, 1, 1}, factorials};
  Series log1p{{1, -1, 1, -1}, whole_numbers};
  Series atan{{1, 0, -1, 0}, whole_numbers};
};

const Constants& constants() {
  static const Constants made = [] {
    const PrecisionScope precision(table_bits);
    return Constants();
  }();
  return made;
}

/// A function's values at k / steps, for the whole k from `first` to `last`.
class Table {
public:
  Table(int first, int last, const std::function<Interval(double)>& function) : first_(first) {
    const PrecisionScope precision(table_bits);
    for (int k = first; k <= last; ++k) {
      entries_.push_back(ball_around(function(static_cast<double>(k) / steps)));
    }
  }

  /// Void for any other k.
  [[nodiscard]] ScalarBall at(std::int64_t k) const {
    const auto index = static_cast<std::size_t>(k - first_);
    return index < entries_.size() ? entries_[index] : void_ball;
  }
  [[nodiscard]] Balls at(const Wholes& k) const {
    return lane_by_lane([&](std::size_t lane) { return at(k[lane]); });
  }

private:
  int first_;
  std::vector<ScalarBall> entries_;
};

template <class Function> Wholes wholes(Function whole_at) {
  Wholes result;
  for (std::size_t lane = 0; lane < block_lanes; ++lane) {
    result[lane] = whole_at(lane);
  }
  return result;
}

/// Exactly k times a power of two.
Balls points(const Wholes& k, double unit = 1) {
  return lane_by_lane(
      [&](std::size_t lane) { return ScalarBall{static_cast<double>(k[lane]) * unit}; });
}

Balls where_negative(const Balls& x, const Balls& first, const Balls& second) {
  return where_less(x.high, constants().zero.high, first, second);
}

/// The e for which |x| / 2^e is from 0.75 to 1.5, within the exponents of normal doubles.
std::int64_t nearest_binade(double x) {
  const auto bits = std::bit_cast<std::uint64_t>(std::abs(x)) + (std::uint64_t{1} << 51U);
  return std::clamp<std::int64_t>(static_cast<std::int64_t>(bits >> 52U) - 1023, -1022, 1022);
}

Balls scaled_down(const Balls& x, const Wholes& exponent) {
  return scaled(x, wholes([&](std::size_t lane) { return -exponent[lane]; }));
}

/// sin((k + shift) pi / (2 steps)). It is exact at every quarter turn, which keeps the radius
/// relative near a zero.
Balls sines_at(const Wholes& k, std::int64_t shift) {
  constexpr int turn = 4 * steps;
  static const std::vector<ScalarBall> sines = [] {
    const Table quarter(0, steps,
                        [](double x) { return x == 1 ? 1 : sin(Interval::pi() * (x / 2)); });
    std::vector<ScalarBall> all(turn);
    for (std::size_t j = 0; j < turn / 2; ++j) {
      const ScalarBall x = quarter.at(static_cast<std::int64_t>(std::min(j, turn / 2 - j)));
      all[j] = x;
      all[j + turn / 2] = {-x.high, -x.low, x.radius};
    }
    return all;
  }();
  return lane_by_lane([&, table = sines.data()](std::size_t lane) {
    return table[static_cast<std::uint64_t>(k[lane] + shift) % turn];
  });
}

Balls tan(const Balls& x) {
  const auto [sine, cosine] = sine_and_cosine(x);
  return sine / cosine;
}

/// For |t| up to 1. With |c| <= 1, atan t - atan c is the small angle whose tangent is
/// (t - c) / (1 + t c).
Balls small_atan(const Balls& t) {
  static const Table atans(-steps, steps, [](double c) { return exact(Op::atan, c); });
  const Constants& c = constants();
  const auto [k, rest] = reduce(t, c.step);
  return atans.at(k) + sum(c.atan, rest / (c.one + t * points(k, 1.0 / steps)));
}

/// The quotient is void unless its divisor's midpoint has the true sign. Across the cut, `sign` is.
Balls atan2(const Balls& y, const Balls& x) {
  const Balls size_x = abs(x);
  const Balls size_y = abs(y);
  const auto where_steep = [&](const Balls& first, const Balls& second) {
    return where_less(size_x.high, size_y.high, first, second);
  };
  const Balls angle = small_atan(where_steep(x, y) / where_steep(y, x));
  const Balls half_turn = sign(y) * constants().pi;
  return where_steep(half_turn * constants().half - angle,
                     where_negative(x, half_turn + angle, angle));
}

/// sqrt(1 - x^2), without cancellation.
Balls other_leg(const Balls& x) { return sqrt((constants().one - x) * (constants().one + x)); }

/// 2^(k / steps) exp(r), in two terms, of which the first is exactly 1 near zero.
class Exponential {
public:
  Exponential(const Wholes& k, const Balls& r)
      : power_(power_at(k)), rest_(power_ * sum(constants().expm1, r)) {}
  explicit Exponential(const Balls& x) : Exponential(reduce(x, constants().exponent_step)) {}

  [[nodiscard]] Balls value() const { return power_ + rest_; }
  [[nodiscard]] Balls minus_one() const { return (power_ - constants().one) + rest_; }

private:
  explicit Exponential(const Reduced& x) : Exponential(x.multiple, x.rest) {}

  static Balls power_at(const Wholes& k) {
    static const Table powers(0, steps - 1, [](double x) { return exact(Op::exp2, x); });
    const Wholes part = wholes([&](std::size_t lane) { return k[lane] & (steps - 1); });
    return scaled(powers.at(part),
                  wholes([&](std::size_t lane) { return (k[lane] - part[lane]) / steps; }));
  }

  Balls power_;
  Balls rest_;
};

Balls exp(const Balls& x) { return Exponential(x).value(); }

Balls exp2(const Balls& x) {
  const auto [k, rest] = reduce(x, constants().step);
  return Exponential(k, rest * constants().ln2).value();
}

Balls sinh(const Balls& x) {
  const Exponential e(x);
  const Balls minus_one = e.minus_one();
  return (minus_one + minus_one / e.value()) * constants().half;
}

Balls cosh(const Balls& x) {
  const Balls e = exp(x);
  return (e + constants().one / e) * constants().half;
}

Balls tanh(const Balls& x) {
  const Balls minus_one = Exponential(x + x).minus_one();
  return minus_one / (minus_one + constants().two);
}

/// log x = binades * log 2 + rest.
struct Logarithm {
  Balls binades;
  Balls rest;
};

/// x = 2^e c (1 + r). That is positive unless a table or the series gives a void.
Logarithm logarithm(const Balls& x) {
  constexpr int first = steps * 3 / 4;
  static const Table logs(first, 2 * first, [](double c) { return exact(Op::log, c); });
  static const Table inverses(first, 2 * first, [](double c) { return Interval(1) / c; });
  const Wholes e = wholes([&](std::size_t lane) { return nearest_binade(x.high[lane]); });
  const auto [k, rest] = reduce(scaled_down(x, e), constants().step);
  return {points(e), logs.at(k) + sum(constants().log1p, rest * inverses.at(k))};
}

Balls log(const Balls& x) {
  const auto [binades, rest] = logarithm(x);
  return binades * constants().ln2 + rest;
}

Balls log2(const Balls& x) {
  const auto [binades, rest] = logarithm(x);
  return binades + rest * constants().log2e;
}

/// The narrower of two enclosures: adding 1 to a small x loses its low word.
Balls log1p(const Balls& x) {
  const Balls near = sum(constants().log1p, x);
  const Balls far = log(constants().one + x);
  return where_less(near.radius, far.radius, near, far);
}

Balls asinh(const Balls& x) {
  const Balls& one = constants().one;
  const Balls square = x * x;
  const Balls size = log1p(abs(x) + square / (one + sqrt(one + square)));
  return where_negative(x, -size, size);
}

Balls acosh(const Balls& x) {
  const Balls excess = x - constants().one;
  return log1p(excess + sqrt(excess) * sqrt(x + constants().one));
}

/// The logarithm is void unless x has its midpoint's sign. A negative x needs a whole y.
Balls pow(const Balls& x, const Balls& y) {
  const Balls signs = lane_by_lane([&](std::size_t lane) {
    const double n = y.high[lane];
    if (x.high[lane] > 0) {
      return ScalarBall{1};
    }
    const bool is_point = y.low[lane] == 0 && y.radius[lane] == 0 && std::abs(n) < 0x1p53;
    const std::int64_t whole = is_point ? static_cast<std::int64_t>(n) : 0;
    return is_point && static_cast<double>(whole) == n ? ScalarBall{whole % 2 == 0 ? 1.0 : -1.0}
                                                       : void_ball;
  });
  return signs * exp(y * log(abs(x)));
}

/// Scaled, so that the squares stay in range.
Balls hypot(const Balls& x, const Balls& y) {
  const Wholes e = wholes([&](std::size_t lane) {
    return std::max(nearest_binade(x.high[lane]), nearest_binade(y.high[lane]));
  });
  const Balls a = scaled_down(x, e);
  const Balls b = scaled_down(y, e);
  return scaled(sqrt(a * a + b * b), e);
}

} // namespace

/// By the addition formulas, for x = a + r with an a of the table.
std::array<Balls, 2> sine_and_cosine(const Balls& x) {
  const Constants& c = constants();
  if (std::ranges::all_of(x.high, [](double high) { return std::abs(high) < Series::reach / 2; })) {
    return {sum(c.sin, x), c.one + sum(c.cos_minus_one, x)};
  }
  const auto [k, r] = reduce(x, c.angle_step);
  const Balls sin_a = sines_at(k, 0);
  const Balls cos_a = sines_at(k, steps);
  const Balls sin_r = sum(c.sin, r);
  const Balls cos_r = c.one + sum(c.cos_minus_one, r);
  return {sin_a * cos_r + cos_a * sin_r, cos_a * cos_r - sin_a * sin_r};
}

BallFunction ball_function(Op op) {
  using In = const Balls&;
  switch (op) {
  case Op::sin: return [](In x, In) { return sine_and_cosine(x)[0]; };
  case Op::cos: return [](In x, In) { return sine_and_cosine(x)[1]; };
  case Op::tan: return [](In x, In) { return tan(x); };
  case Op::asin: return [](In x, In) { return atan2(x, other_leg(x)); };
  case Op::acos: return [](In x, In) { return atan2(other_leg(x), x); };
  case Op::atan: return [](In x, In) { return atan2(x, constants().one); };
  case Op::atan2: return atan2;
  case Op::exp: return [](In x, In) { return exp(x); };
  case Op::exp2: return [](In x, In) { return exp2(x); };
  case Op::expm1: return [](In x, In) { return Exponential(x).minus_one(); };
  case Op::sinh: return [](In x, In) { return sinh(x); };
  case Op::cosh: return [](In x, In) { return cosh(x); };
  case Op::tanh: return [](In x, In) { return tanh(x); };
  case Op::log: return [](In x, In) { return log(x); };
  case Op::log2: return [](In x, In) { return log2(x); };
  case Op::log10: return [](In x, In) { return log(x) * constants().log10e; };
  case Op::log1p: return [](In x, In) { return log1p(x); };
  case Op::asinh: return [](In x, In) { return asinh(x); };
  case Op::acosh: return [](In x, In) { return acosh(x); };
  case Op::atanh: return [](In x, In) { return (log1p(x) - log1p(-x)) * constants().half; };
  case Op::cbrt: return [](In x, In) { return sign(x) * exp(log(abs(x)) * constants().third); };
  case Op::pow: return pow;
  case Op::hypot: return hypot;
  default: return nullptr;
  }
}

} // namespace ulpgauge::lanes
