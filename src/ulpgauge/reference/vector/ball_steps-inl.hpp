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
  default: return run_in_software(step, format, planes, size);
  }
}

} // namespace ulpgauge::lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
