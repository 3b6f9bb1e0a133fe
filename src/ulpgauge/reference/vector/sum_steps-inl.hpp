// Runs a SumStep, with its running totals in registers. sums.cpp bounds the errors.
#if defined(ULPGAUGE_SUM_STEPS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ULPGAUGE_SUM_STEPS_INL
#undef ULPGAUGE_SUM_STEPS_INL
#else
#define ULPGAUGE_SUM_STEPS_INL
#endif

#include <cmath>

#include "ulpgauge/reference/vector/plan.hpp"
#include "ulpgauge/reference/vector/words-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace ulpgauge::lanes::HWY_NAMESPACE {

/// The vectors that are worked on together, so many that the totals fill half the registers.
template <std::size_t Count> using Vectors = std::array<Reals, Count>;
constexpr std::size_t lone_strip = 8;
constexpr std::size_t strip = HWY_TARGET == HWY_AVX3 ? 8 : 4;
using Strip = Vectors<strip>;

template <std::size_t Count = strip, class Body> HWY_INLINE void across_strip(Body body) {
#pragma GCC unroll 8
  for (std::size_t k = 0; k < Count; ++k) {
    body(k, k * width);
  }
}

/// Adds a term to the magnitude and, if `Signed`, to the rough sum.
template <bool Signed, bool HasB, bool IsPoint, std::size_t Count>
HWY_INLINE void add_roughly(const SumStep::Term& term, double* const* planes, std::size_t lane,
                            Vectors<Count>& magnitude, Vectors<Count>& sum) {
  const Reals scale = all(term.scale);
  const Reals size = hn::Abs(scale);
  const double* const a_high = planes[term.a.high] + lane;
  const double* const b_high = planes[term.b.high] + lane;
  const double* const a_spread = planes[term.a.spread] + lane;
  const double* const b_spread = planes[term.b.spread] + lane;
  across_strip<Count>([&](std::size_t k, std::size_t at) HWY_ATTR {
    Reals product = HasB ? load(a_spread + at) * load(b_spread + at) : load(a_spread + at);
    magnitude[k] = hn::MulAdd(hn::Abs(product), size, magnitude[k]);
    if constexpr (Signed && !IsPoint) {
      product = HasB ? load(a_high + at) * load(b_high + at) : load(a_high + at);
    }
    if constexpr (Signed) {
      sum[k] = hn::MulAdd(product, scale, sum[k]);
    }
  });
}

template <bool Signed, std::size_t Count>
HWY_INLINE void sum_roughly(const SumStep& step, double* const* planes, std::size_t lane,
                            Vectors<Count>& magnitude, Vectors<Count>& sum) {
  across_strip<Count>([&](std::size_t k, std::size_t) HWY_ATTR { magnitude[k] = sum[k] = all(0); });
  for (const SumStep::Term& term : step.terms) {
    if (!term.has_b) {
      add_roughly<Signed, false, false>(term, planes, lane, magnitude, sum);
    } else if (!Signed || (term.a.high == term.a.spread && term.b.high == term.b.spread)) {
      add_roughly<Signed, true, true>(term, planes, lane, magnitude, sum);
    } else {
      add_roughly<Signed, true, false>(term, planes, lane, magnitude, sum);
    }
  }
}

/// Adds a * b to `high`, and gives what that left out, to within a rounding. `high` starts at 4 M
/// and stays within 1.3 M of that, so the difference of any two of its values is exact (Sterbenz),
/// and at most 5.3 u M is left out; 6.6 u M with the product's own error.
HWY_INLINE Reals absorb(Reals a, Reals b, Reals& high) {
  const Reals before = high;
#if HWY_NATIVE_FMA
  high = hn::MulAdd(a, b, before);
  return hn::MulSub(a, b, high - before);
#else
  const TwoWords product = two_product(a, b);
  high = before + product.high;
  return (product.high - (high - before)) + product.low;
#endif
}

/// For a term whose first `Lows` factors have a low part.
template <bool HasB, int Lows>
HWY_INLINE void add_term(const SumStep::Term& term, double* const* planes, std::size_t lane,
                         Strip& high, Strip& low) {
  const Reals scale = all(term.scale);
  const double* const a_high = planes[term.a.high] + lane;
  const double* const a_low = planes[term.a.low] + lane;
  const double* const b_high = planes[term.b.high] + lane;
  const double* const b_low = planes[term.b.low] + lane;
  across_strip([&](std::size_t k, std::size_t at) HWY_ATTR {
    const Reals a = load(a_high + at);
    const Reals b = HasB ? load(b_high + at) * scale : scale;
    Reals rest = absorb(a, b, high[k]);
    if constexpr (Lows >= 1) {
      rest = hn::MulAdd(load(a_low + at), b, rest);
    }
    if constexpr (Lows == 2) {
      rest = hn::MulAdd(load(b_low + at) * scale, a, rest);
    }
    low[k] = low[k] + rest;
  });
}

/// The magnitude has been stored.
HWY_INLINE void sum_finely(const SumStep& step, double* const* planes, std::size_t lane) {
  const double* const magnitude = planes[step.result.spread] + lane;
  Strip high;
  Strip low;
  across_strip([&](std::size_t k, std::size_t at) HWY_ATTR {
    high[k] = load(magnitude + at) * all(4);
    low[k] = all(0);
  });
  for (const SumStep::Term& term : step.terms) {
    if (term.b.low != zeros) {
      add_term<true, 2>(term, planes, lane, high, low);
    } else if (term.a.low != zeros) {
      term.has_b ? add_term<true, 1>(term, planes, lane, high, low)
                 : add_term<false, 1>(term, planes, lane, high, low);
    } else {
      term.has_b ? add_term<true, 0>(term, planes, lane, high, low)
                 : add_term<false, 0>(term, planes, lane, high, low);
    }
  }
  double* const highs = planes[step.result.high] + lane;
  double* const lows = planes[step.result.low] + lane;
  across_strip([&](std::size_t k, std::size_t at) HWY_ATTR {
    store(hn::NegMulAdd(load(magnitude + at), all(4), high[k]), highs + at); // Exact.
    store(low[k], lows + at);
  });
}

template <std::size_t Count> HWY_INLINE void store(const Vectors<Count>& values, double* to) {
  across_strip<Count>([&](std::size_t k, std::size_t at) HWY_ATTR { store(values[k], to + at); });
}

inline void run_step(const SumStep& step, double* const* planes) {
  double* const high = planes[step.result.high];
  double* const spread = planes[step.result.spread];
  if (step.result.low == zeros && high != spread) {
    for (std::size_t lane = 0; lane < block_lanes; lane += strip * width) {
      Strip magnitude;
      Strip sum;
      sum_roughly<true>(step, planes, lane, magnitude, sum);
      store(magnitude, spread + lane);
      store(sum, high + lane);
    }
    return;
  }
  for (std::size_t lane = 0; lane < block_lanes; lane += lone_strip * width) {
    Vectors<lone_strip> magnitude;
    sum_roughly<false>(step, planes, lane, magnitude, magnitude);
    store(magnitude, spread + lane);
  }
  for (std::size_t lane = 0; step.result.low != zeros && lane < block_lanes;
       lane += strip * width) {
    sum_finely(step, planes, lane);
  }
}

} // namespace ulpgauge::lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
