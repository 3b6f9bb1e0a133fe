// Vectors of doubles, and the error-free transformations. Like every -inl.hpp, this is compiled
// once for each of Highway's targets.
#if defined(ULPGAUGE_WORDS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ULPGAUGE_WORDS_INL
#undef ULPGAUGE_WORDS_INL
#else
#define ULPGAUGE_WORDS_INL
#endif

#include <cstddef>
#include <limits>

#include "ulpgauge/support/compiled_targets.hpp"

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ulpgauge::lanes::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::ScalableTag<double> reals;
constexpr hn::Rebind<float, decltype(reals)> floats;
constexpr std::size_t width = hn::MaxLanes(reals);
using Reals = hn::Vec<decltype(reals)>;
using Mask = hn::Mask<decltype(reals)>;

HWY_INLINE Reals all(double x) { return hn::Set(reals, x); }
HWY_INLINE Reals load(const double* from) { return hn::Load(reals, from); }
HWY_INLINE Reals load(const float* from) { return hn::PromoteTo(reals, hn::Load(floats, from)); }
HWY_INLINE void store(Reals x, double* to) { hn::Store(x, reals, to); }

/// Calls `body(k, lane)` for `Count` vectors in a row, unrolled so that each can have its
/// registers.
template <std::size_t Count, class Body> HWY_INLINE void across(Body body) {
#pragma GCC unroll 8
  for (std::size_t k = 0; k < Count; ++k) {
    body(k, k * width);
  }
}

/// Zero, or NaN if `x` is not finite.
HWY_INLINE Reals nan_if_not_finite(Reals x) { return hn::Sub(x, x); }

HWY_INLINE Reals nan_unless(Mask holds, Reals x) {
  return hn::IfThenElse(holds, x, all(std::numeric_limits<double>::quiet_NaN()));
}

/// sum + |a b|. Copying a sign is one instruction in AVX-512.
HWY_INLINE Reals plus_abs_product(Reals sum, Reals a, Reals b) {
  return HWY_TARGET == HWY_AVX3 ? hn::MulAdd(hn::CopySign(a, b), b, sum)
                                : hn::MulAdd(hn::Abs(a), hn::Abs(b), sum);
}

HWY_INLINE Mask is_zero(Reals x) { return hn::Eq(x, all(0)); }

/// A rounded result, and what the rounding left out.
struct TwoWords {
  Reals high;
  Reals low;
};

/// Knuth's. Exact, or NaN on overflow.
HWY_INLINE TwoWords two_sum(Reals a, Reals b) {
  const Reals sum = a + b;
  const Reals b_part = sum - a;
  return {sum, (a - (sum - b_part)) + (b - b_part)};
}

/// Exact unless it underflows, which it does not if |a b| >= 2^-968. Not finite on overflow.
HWY_INLINE TwoWords two_product(Reals a, Reals b) {
  const Reals product = a * b;
#if HWY_NATIVE_FMA
  return {product, hn::MulSub(a, b, product)};
#else
  // Dekker's, on Veltkamp's halves.
  const auto halves = [](Reals x) HWY_ATTR {
    const Reals shifted = x * all(0x1p27 + 1);
    const Reals high = shifted - (shifted - x);
    return TwoWords{high, x - high};
  };
  const TwoWords x = halves(a);
  const TwoWords y = halves(b);
  return {product,
          (((x.high * y.high - product) + x.high * y.low) + x.low * y.high) + x.low * y.low};
#endif
}

} // namespace ulpgauge::lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
