#include "ulpgauge/measure/quotients.hpp"

#include <algorithm>

#include "ulpgauge/support/compiled_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ulpgauge/measure/quotients.cpp"
#include <hwy/foreach_target.h>

#include "ulpgauge/reference/vector/words-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace ulpgauge::lanes::HWY_NAMESPACE {
namespace {

/// Bounds, each to within two roundings of itself.
struct Ends {
  Reals lo;
  Reals hi;
};

template <bool Absolute> HWY_INLINE Ends ends_of(const BallLanes& x, std::size_t lane) {
  Reals middle = load(x.high + lane);
  if (x.low != nullptr) {
    middle = middle + load(x.low + lane);
  }
  middle = Absolute ? hn::Abs(middle) : middle;
  const Reals radius =
      load(x.spread + lane) * all(x.radius_factor); // Only a point has a signed spread.
  // The factor makes up for rounding the middle, which a subtraction could magnify.
  return {hn::MulSub(middle, all(1 - 0x1p-51), radius), middle + radius};
}

/// NaN where some required node is void, and 0 elsewhere.
HWY_INLINE void check_required(const Quotients& quotients, const LaneMachine& machine,
                               Lanes& faults) {
  for (std::size_t lane = 0; lane < block_lanes; lane += width) {
    store(all(0), &faults[lane]);
  }
  for (const Node node : quotients.required) {
    const BallLanes x = machine.balls(node);
    for (std::size_t lane = 0; lane < block_lanes; lane += width) {
      store(load(&faults[lane]) + nan_if_not_finite(ends_of<true>(x, lane).hi), &faults[lane]);
    }
  }
}

/// No deviation is no error, even on a zero unit. Quotients are kept clear of the subnormals, and
/// only a zero unit makes the lower bound infinite.
HWY_INLINE Ends divide(const Ends& deviation, const Ends& unit, const Quotients& quotients) {
  // Two roundings for each term that was passed over, and a few here.
  const double slack = static_cast<double>(quotients.terms.size() + 8) * 0x1p-51;
  const Reals small = all(0x1p-1000);
  const Reals lo = deviation.lo / hn::Abs(unit.hi);
  const Reals hi = hn::Max(deviation.hi / hn::Abs(unit.lo), small);
  const Reals scaled_lo = hn::IfThenElseZero(lo > small, lo) * all(quotients.scale * (1 - slack));
  return {hn::IfThenElse(is_zero(unit.hi), scaled_lo, hn::Min(scaled_lo, all(0x1p1000))),
          hn::IfThenZeroElse(is_zero(deviation.hi), hi) * all(quotients.scale * (1 + slack))};
}

HWY_INLINE Reals faults_of(Reals upper_ends, Reals least_unit) {
  return nan_unless(least_unit >= all(0), nan_if_not_finite(upper_ends));
}

/// What is known of every term's unit.
enum class Units : std::uint8_t {
  any,
  /// They have no low part and are their own magnitudes. So they are not negative, and their radii
  /// are a known fraction of them, which is applied once, at the end.
  plain,
  /// They are plain, and are the magnitudes of their deviations too, whose radii are applied
  /// likewise.
  shared,
};

/// The largest radius factors among the terms.
struct Fractions {
  double deviation = 0;
  double unit = 0;
};

/// The term with the largest upper bound so far. Each term needs only its deviation's upper end and
/// its unit's lower end. The opposite ends are found once, for the largest term, by reflecting
/// those in the midpoints and widening for the roundings.
template <Units Are> struct LargestTerm {
  /// Not kept for shared units.
  Reals deviation;
  /// For shared units, still without the radius.
  Reals deviation_hi;
  /// Kept only for `any` units.
  Reals unit;
  /// For the others, still without the radius.
  Reals unit_lo;

  /// Adds to `fault` something that is not finite if the term is void or its unit may be negative.
  template <bool HasLow>
  HWY_INLINE void include(const BallLanes& deviations, const BallLanes& units, std::size_t lane,
                          Reals& fault) {
    Reals size = load(deviations.high + lane);
    size = hn::Abs(HasLow ? size + load(deviations.low + lane) : size);
    const Reals hi = Are == Units::shared ? size
                                          : hn::MulAdd(load(deviations.spread + lane),
                                                       all(deviations.radius_factor), size);
    Reals middle = load(units.high + lane);
    Reals lo = middle;
    if constexpr (Are == Units::any) {
      middle = units.low == nullptr ? middle : (middle + load(units.low + lane)) * all(1 - 0x1p-51);
      lo = hn::NegMulAdd(load(units.spread + lane), all(units.radius_factor), middle);
    }
    fault = hn::MulAdd(hi, Are == Units::any ? nan_unless(lo >= all(0), lo) : lo, fault);
    const Mask is_larger = hi * unit_lo > deviation_hi * lo;
    deviation_hi = hn::IfThenElse(is_larger, hi, deviation_hi);
    unit_lo = hn::IfThenElse(is_larger, lo, unit_lo);
    if constexpr (Are != Units::shared) {
      deviation = hn::IfThenElse(is_larger, size, deviation);
    }
    if constexpr (Are == Units::any) {
      unit = hn::IfThenElse(is_larger, middle, unit);
    }
  }

  [[nodiscard]] HWY_INLINE Ends error(const Quotients& quotients, Fractions fractions) const {
    const Reals size = Are == Units::shared ? deviation_hi : deviation;
    const Reals hi =
        Are == Units::shared ? hn::MulAdd(unit_lo, all(fractions.deviation), size) : deviation_hi;
    const Ends units =
        Are == Units::any
            ? Ends{unit_lo, hn::MulSub(unit, all(2 + 0x1p-47), unit_lo)}
            : Ends{unit_lo * all(1 - fractions.unit), unit_lo * all(1 + fractions.unit)};
    return divide({hn::MulSub(size, all(2 - 0x1p-49), hi), hi}, units, quotients);
  }
};

/// Adds the bounds to the faults that `bounds.lo` holds.
template <Units Are>
HWY_INLINE void bound_largest_of(const Quotients& quotients, const LaneMachine& machine,
                                 Fractions fractions, LaneBounds& bounds) {
  constexpr std::size_t together = HWY_TARGET == HWY_AVX3 || Are != Units::any ? 4 : 2;
  for (std::size_t first = 0; first < block_lanes; first += together * width) {
    std::array<LargestTerm<Are>, together> largest;
    std::array<Reals, together> faults;
    across<together>([&](std::size_t k, std::size_t) HWY_ATTR {
      largest[k] = {all(0), all(0), all(1), all(1)};
      faults[k] = load(&bounds.lo[first + k * width]);
    });
    for (const Program::Term& term : quotients.terms) {
      const BallLanes& deviation = machine.balls(term.deviation);
      const BallLanes& unit = machine.balls(term.unit);
      if (deviation.low == nullptr) {
        across<together>([&](std::size_t k, std::size_t at) HWY_ATTR {
          largest[k].template include<false>(deviation, unit, first + at, faults[k]);
        });
      } else {
        across<together>([&](std::size_t k, std::size_t at) HWY_ATTR {
          largest[k].template include<true>(deviation, unit, first + at, faults[k]);
        });
      }
    }
    across<together>([&](std::size_t k, std::size_t at) HWY_ATTR {
      const Ends error = largest[k].error(quotients, fractions);
      store(error.lo + nan_if_not_finite(faults[k]), &bounds.lo[first + at]);
      store(error.hi, &bounds.hi[first + at]);
    });
  }
}

} // namespace

void bound_each(const Quotients& quotients, const LaneMachine& machine, LaneBounds& bounds) {
  Lanes faults;
  check_required(quotients, machine, faults);
  const Reals infinity = all(std::numeric_limits<double>::infinity());
  for (std::size_t lane = 0; lane < block_lanes; lane += width) {
    Ends error{all(0), all(0)};
    Reals fault = load(&faults[lane]);
    for (const Program::Term& term : quotients.terms) {
      Reals watched = all(0);
      for (const Node node : term.watched) {
        watched = watched + nan_if_not_finite(load(machine.values(node) + lane));
      }
      const Mask is_finite = is_zero(watched);
      const Ends deviation = ends_of<true>(machine.balls(term.deviation), lane);
      const Ends unit = ends_of<false>(machine.balls(term.unit), lane);
      const Ends quotient = divide(deviation, unit, quotients);
      fault = fault + faults_of(hn::IfThenElseZero(is_finite, deviation.hi) + unit.hi, unit.lo);
      error = {hn::Max(error.lo, hn::IfThenElse(is_finite, quotient.lo, infinity)),
               hn::Max(error.hi, hn::IfThenElse(is_finite, quotient.hi, infinity))};
    }
    store(error.lo + fault, &bounds.lo[lane]);
    store(error.hi, &bounds.hi[lane]);
  }
}

HWY_FLATTEN void bound_largest(const Quotients& quotients, const LaneMachine& machine,
                               LaneBounds& bounds) {
  bool plain = true;
  bool shared = true;
  Fractions fractions;
  for (const Program::Term& term : quotients.terms) {
    const BallLanes& deviation = machine.balls(term.deviation);
    const BallLanes& unit = machine.balls(term.unit);
    // A point is its own spread too, but has no radius and may be negative.
    plain = plain && unit.high == unit.spread && unit.radius_factor > 0 && unit.radius_factor < 0.5;
    shared = shared && deviation.spread == unit.spread && deviation.radius_factor < 0.5;
    fractions.deviation = std::max(fractions.deviation, deviation.radius_factor);
    fractions.unit = std::max(fractions.unit, unit.radius_factor);
  }
  check_required(quotients, machine, bounds.lo);
  if (!plain) {
    bound_largest_of<Units::any>(quotients, machine, fractions, bounds);
  } else if (shared) {
    bound_largest_of<Units::shared>(quotients, machine, fractions, bounds);
  } else {
    bound_largest_of<Units::plain>(quotients, machine, fractions, bounds);
  }
}

} // namespace ulpgauge::lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ulpgauge {
namespace lanes {
HWY_EXPORT(bound_each);
HWY_EXPORT(bound_largest);
} // namespace lanes

void bound_quotients(const Quotients& quotients, const lanes::LaneMachine& machine,
                     LaneBounds& bounds) {
  using namespace lanes;
  HWY_DYNAMIC_DISPATCH(bound_each)(quotients, machine, bounds);
}

void bound_quotients_quickly(const Quotients& quotients, const lanes::LaneMachine& machine,
                             LaneBounds& bounds) {
  using namespace lanes;
  HWY_DYNAMIC_DISPATCH(bound_largest)(quotients, machine, bounds);
}

} // namespace ulpgauge
#endif
