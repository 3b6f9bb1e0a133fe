// Runs a FineStep. sums.cpp bounds the errors. Each mix of terms has a loop of its own, with no
// branch in it: choosing between kinds of term in the loop would cost as much as the arithmetic.
#if defined(ULPGAUGE_FINE_STEPS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ULPGAUGE_FINE_STEPS_INL
#undef ULPGAUGE_FINE_STEPS_INL
#else
#define ULPGAUGE_FINE_STEPS_INL
#endif

#include <array>
#include <utility>

#include "ulpgauge/reference/vector/plan.hpp"
#include "ulpgauge/reference/vector/words-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace ulpgauge::lanes::HWY_NAMESPACE {

using Kind = FineStep::Kind;

/// Planes, found in memory.
struct Parts {
  double* high;
  double* low;
  double* spread;

  HWY_INLINE Parts(const Planes& x, double* const* planes)
      : high(planes[x.high]), low(planes[x.low]), spread(planes[x.spread]) {}
};

template <Kind Is> class FineTerm {
public:
  HWY_INLINE FineTerm(const FineStep::Term& term, double* const* planes)
      : a_(term.a, planes), b_(term.b, planes) {}

  [[nodiscard]] HWY_INLINE Reals size(std::size_t lane) const {
    return Is == Kind::points ? hn::Abs(load(a_.high + lane) * load(b_.high + lane))
                              : load(a_.spread + lane) * size_of_b(lane);
  }

  [[nodiscard]] HWY_INLINE Reals plus_size(Reals sum, std::size_t lane) const {
    return Is == Kind::points ? sum + size(lane)
                              : hn::MulAdd(load(a_.spread + lane), size_of_b(lane), sum);
  }

  /// Adds the product to `high`, and gives what that left out, to within three roundings, or five
  /// without fused multiply-add. `high` starts at 4 M and stays within 1.3 M of that, so the
  /// difference of any two of its values is exact (Sterbenz), and at most 5.3 u M is left out;
  /// 6.6 u M with the product's own error.
  HWY_INLINE Reals absorb(Reals& high, std::size_t lane) const {
    const Reals a = load(a_.high + lane);
    const Reals b = load(b_.high + lane);
    const Reals before = high;
#if HWY_NATIVE_FMA
    high = plus_product(before, a, b);
    const Reals rest = plus_product(before - high, a, b);
#else
    const TwoWords product = two_product(a, is_negative ? hn::Neg(b) : b);
    high = before + product.high;
    const Reals rest = (product.high - (high - before)) + product.low;
#endif
    return plus_lows(rest, a, b, lane);
  }

  /// A lone product needs no running total. Its rounding leaves at most 1.25 u M to the low part,
  /// and it has no more roundings than in `absorb`, so the same bounds hold.
  [[nodiscard]] HWY_INLINE TwoWords alone(std::size_t lane) const {
    const Reals a = load(a_.high + lane);
    const Reals b = load(b_.high + lane);
    const TwoWords product = two_product(a, is_negative ? hn::Neg(b) : b);
    return {product.high, plus_lows(product.low, a, b, lane)};
  }

private:
  static constexpr bool is_negative = Is == Kind::minus_estimates;
  static constexpr bool b_is_point = Is == Kind::points || Is == Kind::estimate_by_point;

  static HWY_INLINE Reals plus_product(Reals sum, Reals a, Reals b) {
    return is_negative ? hn::NegMulAdd(a, b, sum) : hn::MulAdd(a, b, sum);
  }

  [[nodiscard]] HWY_INLINE Reals size_of_b(std::size_t lane) const {
    return b_is_point ? hn::Abs(load(b_.high + lane)) : load(b_.spread + lane);
  }

  [[nodiscard]] HWY_INLINE Reals plus_lows(Reals rest, Reals a, Reals b, std::size_t lane) const {
    if constexpr (Is != Kind::points) {
      rest = plus_product(rest, load(a_.low + lane), b);
    }
    return b_is_point ? rest : plus_product(rest, a, load(b_.low + lane));
  }

  Parts a_;
  Parts b_;
};

template <class Term> HWY_INLINE void sum_finely(const Parts& result, const Term& term) {
#pragma GCC unroll 2
  for (std::size_t lane = 0; lane < block_lanes; lane += width) {
    const Reals size = term.size(lane);
    const TwoWords product = term.alone(lane);
    store(size, result.spread + lane);
    store(product.high, result.high + lane);
    store(product.low, result.low + lane);
  }
}

template <class First, class... Others>
HWY_INLINE void sum_finely(const Parts& result, const First& first, const Others&... others) {
  // The vectors that are worked on together, since each term waits for the last.
  constexpr std::size_t strip = HWY_TARGET == HWY_AVX3 ? 4 : HWY_NATIVE_FMA ? 2 : 1;
  for (std::size_t lane = 0; lane < block_lanes; lane += strip * width) {
    const auto each = [&](auto body) HWY_ATTR {
      across<strip>([&](std::size_t k, std::size_t at) HWY_ATTR { body(k, lane + at); });
    };
    std::array<Reals, strip> size;
    std::array<Reals, strip> high;
    std::array<Reals, strip> low;
    each([&](std::size_t k, std::size_t at) HWY_ATTR { size[k] = first.size(at); });
    const auto add_size = [&](const auto& term) HWY_ATTR {
      each([&](std::size_t k, std::size_t at) HWY_ATTR { size[k] = term.plus_size(size[k], at); });
    };
    (add_size(others), ...);
    each([&](std::size_t k, std::size_t at) HWY_ATTR {
      store(size[k], result.spread + at);
      high[k] = size[k] * all(4);
    });
    each([&](std::size_t k, std::size_t at) HWY_ATTR { low[k] = first.absorb(high[k], at); });
    const auto add = [&](const auto& term) HWY_ATTR {
      each([&](std::size_t k, std::size_t at)
               HWY_ATTR { low[k] = low[k] + term.absorb(high[k], at); });
    };
    (add(others), ...);
    each([&](std::size_t k, std::size_t at) HWY_ATTR {
      store(hn::NegMulAdd(size[k], all(4), high[k]), result.high + at); // Exact.
      store(low[k], result.low + at);
    });
  }
}

/// Flattened, since totals stay in registers only if every lambda is inlined.
template <std::size_t Mix, std::size_t... K>
HWY_FLATTEN void run_mix(const FineStep& step, double* const* planes) {
  sum_finely(Parts(step.result, planes),
             FineTerm<fine_mixes[Mix].kinds[K]>(step.terms[K], planes)...);
}

template <std::size_t Mix, std::size_t... K> constexpr auto loop_for(std::index_sequence<K...>) {
  return &run_mix<Mix, K...>;
}

template <std::size_t... Mix> constexpr auto loops_for(std::index_sequence<Mix...>) {
  return std::array{loop_for<Mix>(std::make_index_sequence<fine_mixes[Mix].length>())...};
}

HWY_INLINE void run_step(const FineStep& step, double* const* planes) {
  static constexpr auto loops = loops_for(std::make_index_sequence<fine_mixes.size()>());
  loops[step.mix](step, planes);
}

} // namespace ulpgauge::lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
