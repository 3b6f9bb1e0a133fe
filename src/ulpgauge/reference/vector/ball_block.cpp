#include "ulpgauge/reference/vector/ball_block.hpp"

#include <span>

#include "ulpgauge/support/compiled_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ulpgauge/reference/vector/ball_block.cpp"
#include <hwy/foreach_target.h>

#include "ulpgauge/reference/vector/ball-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace ulpgauge::lanes::HWY_NAMESPACE {
namespace {

constexpr hn::RebindToSigned<decltype(reals)> wholes;

HWY_INLINE Ball get(const BallBlock& x, std::size_t lane) {
  return {load(&x.high[lane]), load(&x.low[lane]), load(&x.radius[lane])};
}

/// Stores `ball_at(lane)` for every vector, made void where any part is not finite.
template <class Function> HWY_INLINE void fill(BallBlock& result, Function ball_at) {
  for (std::size_t lane = 0; lane < block_lanes; lane += width) {
    const Ball x = ball_at(lane);
    store(x.high, &result.high[lane]);
    store(x.low, &result.low[lane]);
    store(x.radius + nan_if_not_finite((x.high + x.low) * all(0) + x.radius), &result.radius[lane]);
  }
}

} // namespace

/// `copysign` stands for `sign`.
HWY_FLATTEN void operate(Op op, const BallBlock& x, const BallBlock& y, BallBlock& result) {
  using In = const Ball&;
  const auto map = [&](auto operation) HWY_ATTR {
    fill(result, [&](std::size_t lane) HWY_ATTR { return operation(get(x, lane), get(y, lane)); });
  };
  switch (op) {
  case Op::neg: return map([](In a, In) HWY_ATTR { return negate(a); });
  case Op::abs: return map([](In a, In) HWY_ATTR { return absolute(a); });
  case Op::sqrt: return map([](In a, In) HWY_ATTR { return square_root(a); });
  case Op::add: return map([](In a, In b) HWY_ATTR { return add(a, b); });
  case Op::sub: return map([](In a, In b) HWY_ATTR { return subtract(a, b); });
  case Op::mul: return map([](In a, In b) HWY_ATTR { return multiply(a, b); });
  case Op::div: return map([](In a, In b) HWY_ATTR { return divide(a, b); });
  default: return map([](In a, In) HWY_ATTR { return condition(a, -1, 1, 1); });
  }
}

/// Exact on each part that does not underflow.
HWY_FLATTEN void scale(const BallBlock& x, const Wholes& exponent, BallBlock& result) {
  fill(result, [&](std::size_t lane) HWY_ATTR {
    const auto biased = hn::Load(wholes, &exponent[lane]) + hn::Set(wholes, 1023);
    const auto is_normal = hn::And(biased > hn::Zero(wholes), biased < hn::Set(wholes, 2047));
    const Reals power =
        nan_unless(hn::RebindMask(reals, is_normal), hn::BitCast(reals, hn::ShiftLeft<52>(biased)));
    const auto is_kept = [&](Reals part) HWY_ATTR {
      return hn::Or(is_zero(part), hn::Abs(part * power) > all(0x1p-1022));
    };
    const Ball a = get(x, lane);
    const Mask is_exact = hn::And(hn::And(is_kept(a.high), is_kept(a.low)), is_kept(a.radius));
    const TwoWords middle = two_sum(a.high * power, a.low * power);
    return Ball{middle.high, middle.low,
                inflated(a.radius * power + underflow_allowance(is_exact))};
  });
}

HWY_FLATTEN void pick(const Lanes& x, const Lanes& y, const BallBlock& first,
                      const BallBlock& second, BallBlock& result) {
  fill(result, [&](std::size_t lane) HWY_ATTR {
    return choose(load(&x[lane]) < load(&y[lane]), get(first, lane), get(second, lane));
  });
}

/// series.cpp bounds the error. Each step goes across several vectors, which hides its latency.
HWY_FLATTEN void sum_series(const Series& series, const BallBlock& x, BallBlock& result) {
  constexpr std::size_t together = 4;
  for (std::size_t first = 0; first < block_lanes; first += together * width) {
    std::array<TwoWords, together> r;
    std::array<TwoWords, together> q;
    across<together>([&](std::size_t k, std::size_t at) HWY_ATTR {
      const Ball a = get(x, first + at);
      // A NaN makes the result void, and unlike a large number cannot raise the overflow flag.
      const Mask is_in_reach =
          inflated(hn::Abs(a.high) + radius_about_high(a)) <= all(Series::reach);
      r[k] = {nan_unless(is_in_reach, a.high), a.low};
      q[k] = {all(0), all(0)};
    });
    for (const ScalarBall& c : std::span(series.coefficients).first(series.rough_count)) {
      across<together>([&](std::size_t k, std::size_t)
                           HWY_ATTR { q[k].high = hn::MulAdd(q[k].high, r[k].high, all(c.high)); });
    }
    for (const ScalarBall& c : std::span(series.coefficients).subspan(series.rough_count)) {
      across<together>([&](std::size_t k, std::size_t) HWY_ATTR {
        const TwoWords product = two_product(q[k].high, r[k].high);
        const TwoWords total =
            c.high == 0 ? TwoWords{product.high, all(0)} : two_sum(all(c.high), product.high);
        const Reals low = hn::MulAdd(q[k].high, r[k].low, product.low + all(c.low));
        q[k] = {total.high, hn::MulAdd(q[k].low, r[k].high, low) + total.low};
      });
    }
    across<together>([&](std::size_t k, std::size_t at) HWY_ATTR {
      store(q[k].high, &result.high[first + at]);
      store(q[k].low, &result.low[first + at]);
    });
  }
  fill(result, [&](std::size_t lane) HWY_ATTR {
    const Ball r = get(x, lane);
    const TwoWords q = two_sum(load(&result.high[lane]), load(&result.low[lane]));
    const Reals radius = inflated(hn::MulAdd(r.radius, all(Series::slope), all(series.error)));
    return multiply(r, {q.high, q.low, radius});
  });
}

/// Any whole multiple is sound. Its product with the modulus's first word is exact.
HWY_FLATTEN void take_multiples(const BallBlock& x, const Modulus& modulus, Reduced& result) {
  const Reals shifter = all(0x1.8p52); // Adding it rounds to a whole number, held in the low bits.
  const Reals inverse = all(1 / modulus.high);
  const Ball rest{all(modulus.rest.high), all(modulus.rest.low), all(modulus.rest.radius)};
  fill(result.rest, [&](std::size_t lane) HWY_ATTR {
    const Ball a = get(x, lane);
    const Mask is_moderate = hn::Abs(a.high) < all(0x1p44 * modulus.high);
    const Reals shifted = hn::MulAdd(hn::IfThenElseZero(is_moderate, a.high), inverse, shifter);
    hn::Store(hn::BitCast(wholes, shifted) - hn::BitCast(wholes, shifter), wholes,
              &result.multiple[lane]);
    const Reals multiple = shifted - shifter;
    const TwoWords most = two_product(multiple, all(modulus.high));
    return subtract(subtract(a, {most.high, most.low, all(0)}), multiply(point(multiple), rest));
  });
}

} // namespace ulpgauge::lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ulpgauge::lanes {

HWY_EXPORT(operate);
HWY_EXPORT(scale);
HWY_EXPORT(pick);
HWY_EXPORT(sum_series);
HWY_EXPORT(take_multiples);

namespace {

template <class Result = BallBlock, class Kernel, class... Operands>
Result result_of(Kernel kernel, const Operands&... operands) {
  Result result;
  kernel(operands..., result);
  return result;
}

BallBlock apply(Op op, const BallBlock& a, const BallBlock& b) {
  return result_of(HWY_DYNAMIC_DISPATCH(operate), op, a, b);
}

} // namespace

BallBlock operator-(const BallBlock& a) { return apply(Op::neg, a, a); }
BallBlock operator+(const BallBlock& a, const BallBlock& b) { return apply(Op::add, a, b); }
BallBlock operator-(const BallBlock& a, const BallBlock& b) { return apply(Op::sub, a, b); }
BallBlock operator*(const BallBlock& a, const BallBlock& b) { return apply(Op::mul, a, b); }
BallBlock operator/(const BallBlock& a, const BallBlock& b) { return apply(Op::div, a, b); }
BallBlock sqrt(const BallBlock& a) { return apply(Op::sqrt, a, a); }
BallBlock abs(const BallBlock& a) { return apply(Op::abs, a, a); }
BallBlock sign(const BallBlock& a) { return apply(Op::copysign, a, a); }

BallBlock scaled(const BallBlock& a, const Wholes& exponent) {
  return result_of(HWY_DYNAMIC_DISPATCH(scale), a, exponent);
}

BallBlock where_less(const Lanes& x, const Lanes& y, const BallBlock& first,
                     const BallBlock& second) {
  return result_of(HWY_DYNAMIC_DISPATCH(pick), x, y, first, second);
}

BallBlock sum(const Series& series, const BallBlock& r) {
  return result_of(HWY_DYNAMIC_DISPATCH(sum_series), series, r);
}

Modulus::Modulus(const Interval& value)
    : high(value.lower().to_double()), rest(ball_around(value - high)) {}

Reduced reduce(const BallBlock& x, const Modulus& modulus) {
  return result_of<Reduced>(HWY_DYNAMIC_DISPATCH(take_multiples), x, modulus);
}

} // namespace ulpgauge::lanes
#endif
