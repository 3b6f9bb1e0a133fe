// Runs a SumStep or a DotStep, with running totals in registers. sums.cpp bounds the errors.
#if defined(ULPGAUGE_SUM_STEPS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ULPGAUGE_SUM_STEPS_INL
#undef ULPGAUGE_SUM_STEPS_INL
#else
#define ULPGAUGE_SUM_STEPS_INL
#endif

#include <array>
#include <type_traits>

#include "ulpgauge/reference/vector/plan.hpp"
#include "ulpgauge/reference/vector/words-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace ulpgauge::lanes::HWY_NAMESPACE {

using By = SumStep::By;

/// The vectors that are worked on together, so many that the totals fill half the registers.
constexpr std::size_t strip = 8;

/// Stores a total for a strip. `add(term, each)` hands `each` the way to add a term to a vector.
template <class Terms, class Add> HWY_INLINE void total(const Terms& terms, double* to, Add add) {
  std::array<Reals, strip> sum;
  across<strip>([&](std::size_t k, std::size_t) HWY_ATTR { sum[k] = all(0); });
  const auto each = [&](auto plus_term) HWY_ATTR {
    across<strip>([&](std::size_t k, std::size_t at) HWY_ATTR { sum[k] = plus_term(sum[k], at); });
  };
  for (const auto& term : terms) {
    add(term, each);
  }
  across<strip>([&](std::size_t k, std::size_t at) HWY_ATTR { store(sum[k], to + at); });
}

HWY_INLINE void sum_sizes(const SumStep& step, double* const* planes, std::size_t lane) {
  using As = SumStep::Size::As;
  total(step.sizes, planes[step.result.spread] + lane,
        [&](const SumStep::Size& size, auto each) HWY_ATTR {
          const double* const a = planes[size.a] + lane;
          const double* const b = planes[size.b] + lane;
          if (size.as == As::a_b) {
            each([&](Reals sum, std::size_t at)
                     HWY_ATTR { return hn::MulAdd(load(a + at), load(b + at), sum); });
          } else if (size.as == As::scaled_abs_of_a_b) {
            each([&](Reals sum, std::size_t at) HWY_ATTR {
              return hn::MulAdd(hn::Abs(load(a + at) * load(b + at)), all(size.scale), sum);
            });
          } else if (size.as == As::abs_a_b) {
            each([&](Reals sum, std::size_t at)
                     HWY_ATTR { return hn::MulAdd(hn::Abs(load(a + at)), load(b + at), sum); });
          } else if (size.as == As::scaled_a) {
            each([&](Reals sum, std::size_t at)
                     HWY_ATTR { return hn::MulAdd(load(a + at), all(size.scale), sum); });
          } else {
            each([&](Reals sum, std::size_t at)
                     HWY_ATTR { return hn::MulAdd(hn::Abs(load(a + at)), all(size.scale), sum); });
          }
        });
}

/// What multiplies a term's first factor, but for the sign of `minus_b`. Scaling is exact.
template <By by> HWY_INLINE Reals multiplier(const double* b, Reals scale) {
  return by == By::scale ? scale : by == By::scaled_b ? load(b) * scale : load(b);
}

template <By by> HWY_INLINE Reals plus_product(Reals sum, Reals a, Reals b) {
  return by == By::minus_b ? hn::NegMulAdd(a, b, sum) : hn::MulAdd(a, b, sum);
}

/// Calls `body` with `by` as a constant.
template <class Body> HWY_INLINE void with_constant(By by, Body body) {
  if (by == By::b) {
    body(std::integral_constant<By, By::b>());
  } else if (by == By::minus_b) {
    body(std::integral_constant<By, By::minus_b>());
  } else if (by == By::scale) {
    body(std::integral_constant<By, By::scale>());
  } else {
    body(std::integral_constant<By, By::scaled_b>());
  }
}

HWY_INLINE void sum_roughly(const SumStep& step, double* const* planes, std::size_t lane) {
  total(step.terms, planes[step.result.high] + lane,
        [&](const SumStep::Term& term, auto each) HWY_ATTR {
          const double* const a = planes[term.a.high] + lane;
          const double* const b = planes[term.b.high] + lane;
          with_constant(term.by, [&](auto by) HWY_ATTR {
            each([&](Reals sum, std::size_t at) HWY_ATTR {
              return plus_product<by()>(sum, load(a + at),
                                        multiplier<by()>(b + at, all(term.scale)));
            });
          });
        });
}

/// Flattened, since totals stay in registers only if every lambda is inlined.
HWY_FLATTEN inline void run_step(const SumStep& step, double* const* planes) {
  for (std::size_t lane = 0; lane < block_lanes; lane += strip * width) {
    sum_sizes(step, planes, lane);
  }
  if (!step.terms.empty()) {
    for (std::size_t lane = 0; lane < block_lanes; lane += strip * width) {
      sum_roughly(step, planes, lane);
    }
  }
}

/// The base serves as the error's M. The dot product is off by at most Length u M. The difference
/// is void if it is above M, and is otherwise rounded by at most u M.
template <std::size_t Length> HWY_INLINE void run_dot(const DotStep& step, double* const* planes) {
  const auto a = find_planes<double, Length>(step.a, planes);
  const auto b = find_planes<double, Length>(step.b, planes);
  const Reals least = hn::Abs(load(planes[step.least]));
  const auto* const computed = reinterpret_cast<const float*>(planes[step.computed]);
  double* const bases = planes[step.base];
  double* const errors = planes[step.error];
#pragma GCC unroll 2
  for (std::size_t lane = 0; lane < block_lanes; lane += width) {
    Reals dot = all(0);
    Reals base = least;
#pragma GCC unroll 4
    for (std::size_t k = 0; k < Length; ++k) {
      const Reals x = load(a[k] + lane);
      const Reals y = load(b[k] + lane);
      dot = hn::MulAdd(x, y, dot);
      base = plus_abs_product(base, x, y);
    }
    const Reals error = load(computed + lane) - dot;
    store(base, bases + lane);
    store(nan_unless(hn::Abs(error) <= base, error), errors + lane);
  }
}

inline void run_step(const DotStep& step, double* const* planes) {
  switch (step.length) {
  case 2: return run_dot<2>(step, planes);
  case 3: return run_dot<3>(step, planes);
  default: return run_dot<longest_dot>(step, planes);
  }
}

} // namespace ulpgauge::lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
