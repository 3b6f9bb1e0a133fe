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

/// The vectors that are worked on together: two sets of totals fill half the registers.
constexpr std::size_t strip = HWY_TARGET == HWY_AVX3 ? 8 : 4;
using Strip = std::array<Reals, strip>;

template <class Body> HWY_INLINE void across_strip(Body body) {
#pragma GCC unroll 8
  for (std::size_t k = 0; k < strip; ++k) {
    body(k, k * width);
  }
}

/// The sum of scale * a * b over one part of the terms' factors, or of its absolute value.
template <Plane SumStep::Factor::*Part, bool Absolute>
HWY_INLINE void sum_parts(const SumStep& step, double* const* planes, std::size_t lane,
                          Strip& total) {
  const auto sized = [](Reals x) HWY_ATTR { return Absolute ? hn::Abs(x) : x; };
  across_strip([&](std::size_t k, std::size_t) HWY_ATTR { total[k] = all(0); });
  for (const SumStep::Term& term : step.terms) {
    const Reals scale = sized(all(term.scale));
    const double* const a = planes[term.a.*Part] + lane;
    const double* const b = planes[term.b.*Part] + lane;
    if (term.has_b) {
      across_strip([&](std::size_t k, std::size_t at) HWY_ATTR {
        total[k] = hn::MulAdd(sized(load(a + at) * load(b + at)), scale, total[k]);
      });
    } else {
      across_strip([&](std::size_t k, std::size_t at)
                       HWY_ATTR { total[k] = hn::MulAdd(sized(load(a + at)), scale, total[k]); });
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

/// `high` comes in as the magnitude, which has been stored.
HWY_INLINE void sum_finely(const SumStep& step, double* const* planes, std::size_t lane,
                           Strip& high) {
  Strip low;
  across_strip([&](std::size_t k, std::size_t) HWY_ATTR {
    high[k] = high[k] * all(4);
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
  const double* const magnitude = planes[step.result.spread] + lane;
  double* const lows = planes[step.result.low] + lane;
  across_strip([&](std::size_t k, std::size_t at) HWY_ATTR {
    high[k] = hn::NegMulAdd(load(magnitude + at), all(4), high[k]); // Exact.
    store(low[k], lows + at);
  });
}

HWY_INLINE void store(const Strip& values, double* to) {
  across_strip([&](std::size_t k, std::size_t at) HWY_ATTR { store(values[k], to + at); });
}

inline void run_step(const SumStep& step, double* const* planes) {
  for (std::size_t lane = 0; lane < block_lanes; lane += strip * width) {
    Strip total;
    sum_parts<&SumStep::Factor::spread, true>(step, planes, lane, total);
    store(total, planes[step.result.spread] + lane);
    if (step.result.high == step.result.spread) {
      continue;
    }
    if (step.result.low == zeros) {
      sum_parts<&SumStep::Factor::high, false>(step, planes, lane, total);
    } else {
      sum_finely(step, planes, lane, total);
    }
    store(total, planes[step.result.high] + lane);
  }
}

} // namespace ulpgauge::lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
