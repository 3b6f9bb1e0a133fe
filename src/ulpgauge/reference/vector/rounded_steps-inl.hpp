// Runs a RoundedStep, bit for bit as apply_rounded would.
#if defined(ULPGAUGE_ROUNDED_STEPS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ULPGAUGE_ROUNDED_STEPS_INL
#undef ULPGAUGE_ROUNDED_STEPS_INL
#else
#define ULPGAUGE_ROUNDED_STEPS_INL
#endif

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <type_traits>
#include <utility>

#include "ulpgauge/reference/vector/software_steps.hpp"
#include "ulpgauge/reference/vector/words-inl.hpp"
#include "ulpgauge/tape/operations.hpp"
#include "ulpgauge/tape/rounded_machine.hpp"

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

/// A sum of `Length` summands, with `Products` for the step's `products`. Adding a negated number
/// is subtracting it, to the sign of a zero.
template <class T, std::size_t Length, unsigned Products>
void add_up(const RoundedStep& step, double* const* planes) {
  constexpr hn::ScalableTag<T> tag;
  const auto a = find_planes<T, Length>(step.operands, planes);
  const auto b = find_planes<T, Length>(step.factors, planes);
  T* const result = reinterpret_cast<T*>(planes[step.result]);
  std::array<hn::Vec<decltype(tag)>, Length> signs;
#pragma GCC unroll 4
  for (std::size_t k = 0; k < Length; ++k) {
    static constexpr std::array<T, 2> signed_zeros{T(0), -T(0)};
    signs[k] = hn::Set(tag, signed_zeros[step.subtracted >> k & 1U]);
  }
  const auto loop = [&](auto has_signs) HWY_ATTR {
#pragma GCC unroll 4
    for (std::size_t lane = 0; lane < block_lanes; lane += hn::MaxLanes(tag)) {
      auto sum = hn::Zero(tag);
#pragma GCC unroll 4
      for (std::size_t k = 0; k < Length; ++k) {
        auto summand = hn::Load(tag, a[k] + lane);
        summand = (Products >> k & 1U) != 0 ? summand * hn::Load(tag, b[k] + lane) : summand;
        sum = k == 0 ? summand : sum + (has_signs ? hn::Xor(summand, signs[k]) : summand);
      }
      hn::Store(sum, tag, result + lane);
    }
  };
  step.subtracted == 0 ? loop(std::false_type()) : loop(std::true_type());
}

/// A sum's shape is its `products` under a bit that marks its length.
template <class T, unsigned Shape> constexpr auto loop_for_shape() {
  constexpr unsigned mark = std::bit_floor(std::max(Shape, 4U)); // No sum is shorter than two.
  return &add_up<T, std::countr_zero(mark), Shape % mark>;
}

template <class T, unsigned... Shape>
constexpr auto loops_for_shapes(std::integer_sequence<unsigned, Shape...>) {
  return std::array{loop_for_shape<T, Shape>()...};
}

template <class T> HWY_INLINE void add(const RoundedStep& step, double* const* planes) {
  static constexpr auto loops =
      loops_for_shapes<T>(std::make_integer_sequence<unsigned, 2U << longest_dot>());
  loops[1U << step.summands | step.products](step, planes);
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

/// log2 of a normal power of two, an infinity or a NaN. Its exponent field becomes the last bits
/// of a number just above 2^52.
HWY_INLINE Reals exponent_of(Reals power) {
  constexpr hn::RebindToUnsigned<decltype(reals)> words;
  const Reals field = hn::BitCast(reals, hn::ShiftRight<52>(hn::BitCast(words, power)));
  return hn::IfThenElse(hn::IsFinite(power), hn::Or(field, all(0x1p52)) - all(0x1p52 + 1023),
                        power);
}

template <class T>
HWY_NOINLINE void run_uncommon(const RoundedStep& step, const Format& format, double* const* planes,
                               std::size_t size) {
  const RoundedPlanes<T> on(step, planes);
  constexpr hn::ScalableTag<T> tag;
  using V = hn::Vec<decltype(tag)>;
  const V one = hn::Set(tag, 1);
  const auto map = [&](auto operation) HWY_ATTR { on.map_vectors(operation); };
  if constexpr (std::is_same_v<T, double>) {
    if (step.instruction.op == Op::log2) { // The planner sends no other logarithm here.
      return map([](V a, V, V) HWY_ATTR { return exponent_of(a); });
    }
  }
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
  case Op::ulp_base: {
    const V tiny = hn::Set(tag, std::ldexp(T(1), format.emin));
    const V exponent_bits = hn::Set(tag, std::numeric_limits<T>::infinity());
    return map([&](V a, V, V) HWY_ATTR {
      return hn::IfThenElse(hn::IsFinite(a), hn::Max(hn::And(a, exponent_bits), tiny), hn::Abs(a));
    });
  }
  default:
    return on.map_lanes(size, [&](T a, T b, T c) {
      return apply_rounded(step.instruction, format, a, b, c).to_double();
    });
  }
}

/// The common operations are kept apart, where they need no stack.
template <class T>
HWY_INLINE void run_arithmetic(const RoundedStep& step, const Format& format, double* const* planes,
                               std::size_t size) {
  using V = hn::Vec<hn::ScalableTag<T>>;
  const Op op = step.instruction.op;
  if (step.summands != 0) {
    add<T>(step, planes);
  } else if (op == Op::mul) {
    RoundedPlanes<T>(step, planes).map_vectors([](V a, V b, V) HWY_ATTR { return a * b; });
  } else if (op == Op::div) {
    RoundedPlanes<T>(step, planes).map_vectors([](V a, V b, V) HWY_ATTR { return a / b; });
  } else {
    run_uncommon<T>(step, format, planes, size);
  }
}

/// An emulated wide number has a double's precision and more range, so a double is as good unless
/// it overflows or underflows. Sums, roots and operations that do not round cannot underflow,
/// and nor can a product or a quotient of zero. Any other operation may.
HWY_NOINLINE inline void note_unsafe_lanes(const RoundedStep& step, double* const* planes,
                                           double* unsafe_lanes) {
  const Op op = step.instruction.op;
  const bool has_two_factors = op == Op::mul || op == Op::fma;
  const bool keeps_zero = has_two_factors || op == Op::div;
  const bool may_underflow = can_round(op) && op != Op::add && op != Op::sub && op != Op::sqrt;
  const double* const a = planes[step.operands[0]];
  const double* const b = has_two_factors ? planes[step.operands[1]] : a;
  for (std::size_t lane = 0; lane < block_lanes; lane += width) {
    const Reals result = load(planes[step.result] + lane);
    const Mask is_large = hn::Abs(result) > all(may_underflow ? 0x1p-1022 : -1);
    const Mask has_zero = hn::Or(is_zero(load(a + lane)), is_zero(load(b + lane)));
    const Mask is_safe = keeps_zero ? hn::Or(is_large, has_zero) : is_large;
    store(load(unsafe_lanes + lane) + nan_unless(is_safe, nan_if_not_finite(result)),
          unsafe_lanes + lane);
  }
}

HWY_INLINE void run_step(const RoundedStep& step, const Plan& plan, double* const* planes,
                         std::size_t size) {
  if (step.method != RoundedStep::Method::hardware) {
    lanes::run_in_software(step, plan.format, planes, size);
  } else if (step.instruction.op == Op::convert) {
    convert(step, planes);
  } else if (step.in_floats) {
    run_arithmetic<float>(step, plan.format, planes, size);
  } else {
    run_arithmetic<double>(step, plan.format, planes, size);
  }
  if (plan.unsafe_lanes != zeros && step.instruction.rounding == Rounding::wide) {
    note_unsafe_lanes(step, planes, planes[plan.unsafe_lanes]);
  }
}

} // namespace ulpgauge::lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
