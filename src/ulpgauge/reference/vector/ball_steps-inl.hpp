// Runs a BallStep: takes values of any form as balls, and stores the result in the form asked for.
#if defined(ULPGAUGE_BALL_STEPS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ULPGAUGE_BALL_STEPS_INL
#undef ULPGAUGE_BALL_STEPS_INL
#else
#define ULPGAUGE_BALL_STEPS_INL
#endif

#include <cmath>

#include "ulpgauge/reference/vector/ball-inl.hpp"
#include "ulpgauge/reference/vector/software_steps.hpp"

HWY_BEFORE_NAMESPACE();
namespace ulpgauge::lanes::HWY_NAMESPACE {

/// Loads and stores a Value as balls.
class BallAccess {
public:
  HWY_INLINE BallAccess(const Value& value, double* const* planes)
      : form_(value.form), has_low_(value.low != zeros), high_(planes[value.high]),
        low_(planes[value.low]), spread_(planes[value.spread]), beta_(value.beta) {}

  [[nodiscard]] HWY_INLINE Ball get(std::size_t lane) const {
    const Reals high = load(high_ + lane);
    if (form_ == Form::point) {
      return {high, all(0), nan_if_not_finite(high)};
    }
    if (form_ == Form::ball) {
      return {high, load(low_ + lane), load(spread_ + lane)};
    }
    const TwoWords sum = two_sum(high, load(low_ + lane));
    const Reals radius = load(spread_ + lane) * all(beta_);
    return {sum.high, sum.low, radius + nan_if_not_finite(sum.low + radius)};
  }

  HWY_INLINE void set(std::size_t lane, const Ball& x) const {
    if (form_ == Form::point) {
      store(nan_unless(is_zero(radius_about_high(x)), x.high), high_ + lane);
      return;
    }
    store(x.high, high_ + lane);
    if (has_low_) {
      store(x.low, low_ + lane);
    }
    Reals spread = has_low_ ? x.radius : radius_about_high(x);
    if (form_ == Form::estimate) {
      spread = hn::Max(hn::Abs(x.high), spread * all((1 + 0x1p-48) / beta_));
    }
    store(spread + nan_if_not_finite(hn::Abs(x.high) + radius_about_high(x)), spread_ + lane);
  }

private:
  Form form_;
  bool has_low_;
  double* high_;
  double* low_;
  double* spread_;
  double beta_;
};

template <std::size_t Arity, class Operation>
HWY_NOINLINE void map_balls(const BallStep& step, double* const* planes, Operation operation) {
  const BallAccess result(step.result, planes);
  const BallAccess a(step.operands[0], planes);
  const BallAccess b(step.operands[1], planes);
  const BallAccess c(step.operands[2], planes);
  for (std::size_t lane = 0; lane < block_lanes; lane += width) {
    if constexpr (Arity == 1) {
      result.set(lane, operation(a.get(lane)));
    } else if constexpr (Arity == 2) {
      result.set(lane, operation(a.get(lane), b.get(lane)));
    } else {
      result.set(lane, operation(a.get(lane), b.get(lane), c.get(lane)));
    }
  }
}

HWY_NOINLINE inline void run_in_software(const BallStep& step, const Format& format,
                                         double* const* planes, std::size_t size) {
  std::array<BallBlock, 3> operands;
  for (std::size_t k = 0; k < arity(step.op); ++k) {
    const BallAccess operand(step.operands[k], planes);
    for (std::size_t lane = 0; lane < block_lanes; lane += width) {
      const Ball x = operand.get(lane);
      store(x.high, &operands[k].high[lane]);
      store(x.low, &operands[k].low[lane]);
      store(x.radius, &operands[k].radius[lane]);
    }
  }
  std::array<BallBlock, 2> results;
  const std::size_t count = step.partner ? 2 : 1;
  enclose_in_software(step.op, format, operands, size, std::span(results).first(count));
  for (std::size_t k = 0; k < count; ++k) {
    const BallAccess result(k == 0 ? step.result : *step.partner, planes);
    const BallBlock& x = results[k];
    for (std::size_t lane = 0; lane < block_lanes; lane += width) {
      result.set(lane, {load(&x.high[lane]), load(&x.low[lane]), load(&x.radius[lane])});
    }
  }
}

/// 2^k for a whole k from -1022 to 1023. It is 0 for -1023, and infinite for 1024.
HWY_INLINE Reals two_to_the(Reals k) {
  constexpr hn::RebindToUnsigned<decltype(reals)> words;
  return hn::BitCast(reals, hn::ShiftLeft<52>(hn::BitCast(words, k + all(0x1p52 + 1023))));
}

HWY_INLINE Reals clamped(Reals x, double lo, double hi) {
  return hn::Min(hn::Max(x, all(lo)), all(hi));
}

/// a 2^k for a whole k, with no underflow: a part that would come out below 2^least, for a `least`
/// from -960 to 0, goes to the radius. Any other is scaled exactly, or overflows. That takes two
/// factors, and what comes between them lies between the part and its result.
template <bool IsPoint> HWY_INLINE Ball times_two_to_the(const Ball& a, Reals k, double least) {
  const Reals limit = two_to_the(clamped(all(least) - k, -1023, 1024));
  const Reals first_k = clamped(k, -1022, 1023);
  const Reals first = two_to_the(first_k);
  // Past 2^2046 this is infinite, which must not spoil a zero.
  const Reals second =
      hn::IfThenZeroElse(is_zero(a), two_to_the(clamped(k - first_k, -1023, 1024)));
  Reals dropped = all(0);
  const auto scaled = [&](Reals part) HWY_ATTR {
    const Mask is_small = hn::Abs(part) < limit;
    dropped = dropped + hn::IfThenElseZero(is_small, hn::Abs(part));
    return hn::IfThenZeroElse(is_small, part) * first * second;
  };
  const Ball kept = IsPoint ? Ball{scaled(a.high), all(0), a.radius}
                            : Ball{scaled(a.high), scaled(a.low), scaled(a.radius)};
  const Reals allowance = hn::IfThenZeroElse(is_zero(dropped), two_to_the(all(least + 2)));
  return {kept.high, kept.low, inflated(kept.radius + allowance)};
}

/// `ldexp` by a point. Estimates keep room for the cube of what is left.
template <bool OfPoint>
HWY_FLATTEN HWY_NOINLINE void run_scaling(const BallStep& step, double* const* planes) {
  const double least = step.result.form == Form::ball ? -900 : -300;
  const BallAccess result(step.result, planes);
  const BallAccess operand(step.operands[0], planes);
  const double* const exponents = planes[step.operands[1].high];
  for (std::size_t lane = 0; lane < block_lanes; lane += width) {
    Ball a = operand.get(lane);
    Reals k = hn::Trunc(load(exponents + lane));
    a.radius = a.radius + nan_if_not_finite(k);
    if constexpr (OfPoint) {
      // Multiplying a subnormal is slow. Under the exponent of 1, its bits spell 1 + 2^1022 |a|.
      const Mask is_subnormal = hn::Abs(a.high) < all(0x1p-1022);
      const Reals raised = hn::CopySignToAbs(hn::Or(hn::Abs(a.high), all(1)) - all(1), a.high);
      a.high = hn::IfThenElse(is_subnormal, raised, a.high);
      k = k - hn::IfThenElseZero(is_subnormal, all(1022));
    }
    result.set(lane, times_two_to_the<OfPoint>(a, k, least));
  }
}

inline void run_step(const BallStep& step, const Format& format, double* const* planes,
                     std::size_t size) {
  using In = const Ball&;
  const auto unary = [&](auto operation) HWY_ATTR { map_balls<1>(step, planes, operation); };
  const auto binary = [&](auto operation) HWY_ATTR { map_balls<2>(step, planes, operation); };
  const auto ternary = [&](auto operation) HWY_ATTR { map_balls<3>(step, planes, operation); };
  const auto compare = [&](double if_less, double if_equal) HWY_ATTR {
    binary([=](In a, In b) HWY_ATTR { return condition(subtract(a, b), if_less, if_equal, 0); });
  };
  switch (step.op) {
  case Op::convert: return unary([](In a) HWY_ATTR { return a; });
  case Op::neg: return unary([](In a) HWY_ATTR { return negate(a); });
  case Op::abs: return unary([](In a) HWY_ATTR { return absolute(a); });
  case Op::sqrt:
    return step.result.low == zeros ? unary([](In a) HWY_ATTR { return rough_root(a); })
                                    : unary([](In a) HWY_ATTR { return square_root(a); });
  case Op::ulp_base:
    return unary([tiny = std::ldexp(1.0, format.emin)](In a)
                     HWY_ATTR { return ulp_base(a, tiny); });
  case Op::is_finite:
    return unary([](In a) HWY_ATTR { return point(all(1) + nan_if_not_finite(a.radius)); });
  case Op::add: return binary([](In a, In b) HWY_ATTR { return add(a, b); });
  case Op::sub: return binary([](In a, In b) HWY_ATTR { return subtract(a, b); });
  case Op::mul: return binary([](In a, In b) HWY_ATTR { return multiply(a, b); });
  case Op::div:
    return step.is_reciprocal ? unary([](In a) HWY_ATTR { return reciprocal(a); })
                              : binary([](In a, In b) HWY_ATTR { return divide(a, b); });
  case Op::min: return binary([](In a, In b) HWY_ATTR { return by_sign(subtract(b, a), a, b); });
  case Op::max: return binary([](In a, In b) HWY_ATTR { return by_sign(subtract(a, b), a, b); });
  case Op::less: return compare(1, 0);
  case Op::less_equal: return compare(1, 1);
  case Op::equal: return compare(0, 1);
  case Op::fma: return ternary([](In a, In b, In c) HWY_ATTR { return add(multiply(a, b), c); });
  case Op::select: return ternary([](In a, In b, In c) HWY_ATTR { return select(a, b, c); });
  case Op::ldexp:
    if (step.operands[1].form == Form::point) {
      return step.operands[0].form == Form::point ? run_scaling<true>(step, planes)
                                                  : run_scaling<false>(step, planes);
    }
    [[fallthrough]];
  default: return run_in_software(step, format, planes, size);
  }
}

} // namespace ulpgauge::lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
