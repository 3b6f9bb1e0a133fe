// Runs a RoundedStep, bit for bit as apply_rounded would.
#if defined(ULPGAUGE_ROUNDED_STEPS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ULPGAUGE_ROUNDED_STEPS_INL
#undef ULPGAUGE_ROUNDED_STEPS_INL
#else
#define ULPGAUGE_ROUNDED_STEPS_INL
#endif

#include <algorithm>
#include <cmath>
#include <cstring>

#include "ulpgauge/reference/vector/by_mpfr.hpp"
#include "ulpgauge/reference/vector/plan.hpp"
#include "ulpgauge/reference/vector/words-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace ulpgauge::lanes::HWY_NAMESPACE {

/// A step's planes, which hold Ts.
template <class T> class RoundedPlanes {
public:
  static constexpr hn::ScalableTag<T> tag{};

  HWY_INLINE RoundedPlanes(const RoundedStep& step, double* const* planes)
      : result_(reinterpret_cast<T*>(planes[step.result])),
        a_(reinterpret_cast<T*>(planes[step.operands[0]])),
        b_(reinterpret_cast<T*>(planes[step.operands[1]])),
        c_(reinterpret_cast<T*>(planes[step.operands[2]])) {}

  template <class Operation> HWY_INLINE void map_vectors(Operation operation) const {
#pragma GCC unroll 8
    for (std::size_t lane = 0; lane < block_lanes; lane += hn::MaxLanes(tag)) {
      hn::Store(
          operation(hn::Load(tag, a_ + lane), hn::Load(tag, b_ + lane), hn::Load(tag, c_ + lane)),
          tag, result_ + lane);
    }
  }

  template <class Operation>
  HWY_INLINE void map_lanes(std::size_t size, Operation operation) const {
    for (std::size_t lane = 0; lane < block_lanes; ++lane) {
      const T value =
          lane < size ? static_cast<T>(operation(at(a_, lane), at(b_, lane), at(c_, lane))) : 0;
      std::memcpy(result_ + lane, &value, sizeof(T));
    }
  }

private:
  /// As bytes, since the same storage serves floats and doubles in turn.
  static T at(const T* plane, std::size_t lane) {
    T value = 0;
    std::memcpy(&value, plane + lane, sizeof(T));
    return value;
  }

  T* result_;
  const T* a_;
  const T* b_;
  const T* c_;
};

/// A sum or a difference, either side of which may be a product.
template <class T, bool Subtracts, bool LeftIsProduct, bool RightIsProduct>
HWY_INLINE void add_products(const RoundedStep& step, double* const* planes) {
  constexpr hn::ScalableTag<T> tag;
  const auto plane = [&](Plane index) { return reinterpret_cast<T*>(planes[index]); };
  const T* const a = plane(step.operands[0]);
  const T* const b = plane(step.factors[0]);
  const T* const c = plane(step.operands[1]);
  const T* const d = plane(step.factors[1]);
  T* const result = plane(step.result);
#pragma GCC unroll 8
  for (std::size_t lane = 0; lane < block_lanes; lane += hn::MaxLanes(tag)) {
    auto left = hn::Load(tag, a + lane);
    auto right = hn::Load(tag, c + lane);
    left = LeftIsProduct ? left * hn::Load(tag, b + lane) : left;
    right = RightIsProduct ? right * hn::Load(tag, d + lane) : right;
    hn::Store(Subtracts ? left - right : left + right, tag, result + lane);
  }
}

template <class T, std::size_t Length>
HWY_INLINE void dot(const RoundedStep& step, double* const* planes) {
  constexpr hn::ScalableTag<T> tag;
  const auto a = find_planes<T, Length>(step.operands, planes);
  const auto b = find_planes<T, Length>(step.factors, planes);
  T* const result = reinterpret_cast<T*>(planes[step.result]);
#pragma GCC unroll 4
  for (std::size_t lane = 0; lane < block_lanes; lane += hn::MaxLanes(tag)) {
    auto sum = hn::Load(tag, a[0] + lane) * hn::Load(tag, b[0] + lane);
#pragma GCC unroll 4
    for (std::size_t k = 1; k < Length; ++k) {
      sum = sum + hn::Load(tag, a[k] + lane) * hn::Load(tag, b[k] + lane);
    }
    hn::Store(sum, tag, result + lane);
  }
}

template <class T, bool Subtracts>
HWY_INLINE void add(const RoundedStep& step, double* const* planes) {
  if (!Subtracts && step.factors[2] != zeros) {
    step.factors[3] == zeros ? dot<T, 3>(step, planes) : dot<T, 4>(step, planes);
  } else if (step.factors[0] == zeros) {
    step.factors[1] == zeros ? add_products<T, Subtracts, false, false>(step, planes)
                             : add_products<T, Subtracts, false, true>(step, planes);
  } else {
    step.factors[1] == zeros ? add_products<T, Subtracts, true, false>(step, planes)
                             : add_products<T, Subtracts, true, true>(step, planes);
  }
}

HWY_INLINE void convert(const RoundedStep& step, double* const* planes) {
  const double* const from = planes[step.operands[0]];
  double* const to = planes[step.result];
  if (step.in_floats) {
    constexpr hn::ScalableTag<float> whole;
#pragma GCC unroll 8
    for (std::size_t lane = 0; lane < block_lanes; lane += hn::MaxLanes(whole)) {
#if HWY_TARGET == HWY_SCALAR // Its DemoteTo saturates where IEEE 754 overflows.
      const auto narrow = hn::Set(whole, static_cast<float>(from[lane]));
#else // A load would stall on a vector that was stored in halves.
      const auto narrow = hn::Combine(whole, hn::DemoteTo(floats, load(from + lane + width)),
                                      hn::DemoteTo(floats, load(from + lane)));
#endif
      hn::Store(narrow, whole, reinterpret_cast<float*>(to) + lane);
    }
    return;
  }
#pragma GCC unroll 8
  for (std::size_t lane = 0; lane < block_lanes; lane += width) {
    store(load(reinterpret_cast<const float*>(from) + lane), to + lane);
  }
}

template <class T>
HWY_NOINLINE void run_uncommon(const RoundedStep& step, const Format& format, double* const* planes,
                               std::size_t size) {
  const RoundedPlanes<T> on(step, planes);
  constexpr hn::ScalableTag<T> tag;
  using V = hn::Vec<decltype(tag)>;
  const V one = hn::Set(tag, 1);
  const auto map = [&](auto operation) HWY_ATTR { on.map_vectors(operation); };
  switch (step.instruction.op) {
  case Op::neg: return map([](V a, V, V) HWY_ATTR { return hn::Neg(a); });
  case Op::abs: return map([&](V a, V, V) HWY_ATTR { return hn::AndNot(hn::SignBit(tag), a); });
  case Op::sqrt: return map([](V a, V, V) HWY_ATTR { return hn::Sqrt(a); });
  case Op::min: return map([](V a, V b, V) HWY_ATTR { return hn::IfThenElse(b < a, b, a); });
  case Op::max: return map([](V a, V b, V) HWY_ATTR { return hn::IfThenElse(a < b, b, a); });
  case Op::less: return map([&](V a, V b, V) HWY_ATTR { return hn::IfThenElseZero(a < b, one); });
  case Op::less_equal:
    return map([&](V a, V b, V) HWY_ATTR { return hn::IfThenElseZero(a <= b, one); });
  case Op::equal: return map([&](V a, V b, V) HWY_ATTR { return hn::IfThenElseZero(a == b, one); });
  case Op::is_finite:
    return map([&](V a, V, V) HWY_ATTR { return hn::IfThenElseZero(hn::IsFinite(a), one); });
  case Op::select:
    return map([&](V a, V b, V c) HWY_ATTR { return hn::IfThenElse(a == hn::Zero(tag), c, b); });
  case Op::fma:
#if HWY_NATIVE_FMA
    return map([](V a, V b, V c) HWY_ATTR { return hn::MulAdd(a, b, c); });
#else
    return on.map_lanes(size, [](T a, T b, T c) { return std::fma(a, b, c); });
#endif
  default:
    return on.map_lanes(
        size, [&](T a, T b, T) { return elementary_rounded(step.instruction, format, a, b); });
  }
}

/// The common operations are kept apart, where they need no stack.
template <class T>
HWY_INLINE void run_arithmetic(const RoundedStep& step, const Format& format, double* const* planes,
                               std::size_t size) {
  using V = hn::Vec<hn::ScalableTag<T>>;
  const Op op = step.instruction.op;
  if (op == Op::add) {
    add<T, false>(step, planes);
  } else if (op == Op::sub) {
    add<T, true>(step, planes);
  } else if (op == Op::mul) {
    RoundedPlanes<T>(step, planes).map_vectors([](V a, V b, V) HWY_ATTR { return a * b; });
  } else if (op == Op::div) {
    RoundedPlanes<T>(step, planes).map_vectors([](V a, V b, V) HWY_ATTR { return a / b; });
  } else {
    run_uncommon<T>(step, format, planes, size);
  }
}

/// A wide number of binary64 has the same precision and more range, so a double is as good unless
/// it overflows or underflows. Sums and zero factors do not underflow.
HWY_NOINLINE inline void note_doubts(const RoundedStep& step, double* const* planes,
                                     double* doubts) {
  const Op op = step.instruction.op;
  const bool has_two_factors = op == Op::mul || op == Op::fma;
  const bool may_underflow =
      has_two_factors || op == Op::div || op == Op::atan2 || op == Op::sin || op == Op::asin;
  const double* const a = planes[step.operands[0]];
  const double* const b = has_two_factors ? planes[step.operands[1]] : a;
  for (std::size_t lane = 0; lane < block_lanes; lane += width) {
    const Reals result = load(planes[step.result] + lane);
    const Mask is_safe = hn::Or(hn::Abs(result) > all(may_underflow ? 0x1p-1022 : -1),
                                hn::Or(is_zero(load(a + lane)), is_zero(load(b + lane))));
    store(load(doubts + lane) + nan_unless(is_safe, taint(result)), doubts + lane);
  }
}

HWY_INLINE void run_step(const RoundedStep& step, const Plan& plan, double* const* planes,
                         std::size_t size) {
  if (step.instruction.op == Op::convert) {
    convert(step, planes);
  } else if (step.in_floats) {
    run_arithmetic<float>(step, plan.format, planes, size);
  } else {
    run_arithmetic<double>(step, plan.format, planes, size);
    if (plan.doubts != zeros && step.instruction.rounding == Rounding::wide) {
      note_doubts(step, planes, planes[plan.doubts]);
    }
  }
}

} // namespace ulpgauge::lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
