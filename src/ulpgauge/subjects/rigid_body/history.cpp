#include "ulpgauge/subjects/rigid_body/history.hpp"

#include <algorithm>
#include <cmath>

#include "ulpgauge/reference/ladder.hpp"
#include "ulpgauge/subjects/rigid_body/enclosure/rk4_enclosure.hpp"
#include "ulpgauge/subjects/rigid_body/enclosure/true_enclosure.hpp"
#include "ulpgauge/subjects/rigid_body/integrator.hpp"
#include "ulpgauge/support/error.hpp"
#include "ulpgauge/support/map_vector.hpp"

namespace ulpgauge::trajectory {
namespace {

using State = AttitudeState<Interval>;
using Steps = std::vector<std::uint64_t>;

/// An enclosure that is not this many bits finer than the subject is of no use.
constexpr int spare_bits = 16;
/// An error this many bits below the subject's last is not told from zero.
constexpr int negligible_bits = 56;

/// Enclosures of the state at the chosen steps, made at one precision. Empty before the first try.
struct Track {
  std::vector<State> states;
  std::optional<Loss> loss;
};

Steps spaced_steps(std::uint64_t last, std::uint64_t points) {
  const std::uint64_t count = std::min(last, points);
  Steps steps{0};
  for (std::uint64_t k = 1; k <= count; ++k) {
    steps.push_back(last * k / count);
  }
  return steps;
}

Track rk4_track(const Scenario& scenario, const Steps& steps, int precision, int good_bits) {
  const PrecisionScope scope(precision);
  Rk4Enclosure enclosure(scenario.motion, scenario.dt, good_bits);
  Track track;
  for (const std::uint64_t step : steps) {
    if (!enclosure.advance_to(step)) {
      track.loss = Loss{enclosure.steps() + 1, precision};
    }
    track.states.push_back(enclosure.state());
  }
  return track;
}

Track true_track(const Scenario& scenario, const Steps& steps, int precision, int good_bits) {
  const PrecisionScope scope(precision);
  TrueEnclosure enclosure(scenario.motion, good_bits);
  const Rational dt = to_rational(scenario.dt);
  Track track;
  for (const std::uint64_t step : steps) {
    if (!enclosure.advance_to(dt * step, taylor_budget(scenario.steps))) {
      const mpz_class enclosed(enclosure.time() / dt);
      track.loss = Loss{enclosed.get_ui() + 1, precision, enclosure.ran_out_of_steps()};
    }
    track.states.push_back(enclosure.state());
  }
  return track;
}

/// Whether every component of a - b is known to 24 bits of the largest in q or in w, or is
/// negligible.
bool is_settled(const State& a, const State& b, const Format& format) {
  const auto settled = [&](const std::vector<Interval>& gaps, const Interval& scale) {
    Interval size = scale * Interval(Real::power_of_two(24 - negligible_bits - format.precision));
    Real width;
    for (const Interval& gap : gaps) {
      size = max(size, abs(gap));
      width = std::max(width, gap.width());
    }
    return width <= (size * 0x1p-24).upper();
  };
  const State gap = componentwise(std::minus<>(), a, b);
  return settled(flatten(gap.q), 1) && settled(flatten(gap.w), norm(b.w));
}

/// Whether a higher precision could help: the track is lost for want of bits, or `is_enough`
/// refuses it.
template <class IsEnough> bool needs_more_bits(const Track& track, IsEnough is_enough) {
  return track.states.empty() || (track.loss ? !track.loss->too_fast : !is_enough());
}

} // namespace

Gap History::peak(Gap Split::*part) const {
  Gap largest;
  for (const Split& point : points) {
    largest = max(largest, point.*part);
  }
  return largest;
}

History follow(const Scenario& scenario, const Format& format, const HistoryOptions& options) {
  // Times are reported as doubles.
  const double dt = scenario.dt.to_double();
  if (format.emax > Format::binary64().emax && !scenario.dt.is_zero() && !std::isnormal(dt)) {
    throw InputError("dt must lie within the range of binary64");
  }
  const Steps steps = spaced_steps(scenario.steps, options.points);
  const auto top = [&](Meaning meaning) {
    return options.top_precision.value_or(top_precision_for(meaning, format));
  };
  Ladder ladder{ladder_for(format).first, top(Meaning::rk4)};
  const PrecisionScope scope(2 * ladder.first);

  Track rk4;
  const auto enclose_rk4 = [&](auto is_enough) {
    while (needs_more_bits(rk4, is_enough) && ladder.climb()) {
      rk4 = rk4_track(scenario, steps, ladder.bits, format.precision + spare_bits);
    }
  };
  enclose_rk4([] { return true; });
  // Nothing is followed past the loss of RK4: an unstable step can make the rest very long.
  const Steps known(steps.begin(),
                    rk4.loss ? std::lower_bound(steps.begin(), steps.end(), rk4.loss->from)
                             : steps.end());
  const std::size_t last = known.size() - 1;
  auto computed =
      map_vector(integrate(scenario, format, Scheme::plain, known),
                 [](const AttitudeState<Real>& state) { return convert<Interval>(state); });
  enclose_rk4([&] { return is_settled(computed[last], rk4.states[last], format); });

  // Truncation does not shrink with the format, so the costly enclosure starts low in any.
  Track truth;
  const auto is_enough = [&] {
    return is_settled(computed[last], truth.states[last], format) &&
           is_settled(rk4.states[last], truth.states[last], format);
  };
  for (ladder = {.top = top(Meaning::solution)};
       needs_more_bits(truth, is_enough) && ladder.climb();) {
    truth = true_track(scenario, known, ladder.bits,
                       std::min(format.precision, Format::binary64().precision) + spare_bits);
  }

  History history{format, dt, {}, truth.loss ? truth.loss : rk4.loss};
  for (std::size_t k = 0; k < steps.size(); ++k) {
    Split& point =
        history.points.emplace_back(Split{steps[k], static_cast<double>(steps[k]) * history.dt});
    if (k <= last && is_bounded(rk4.states[k])) {
      point.rounding = gap_between(scenario.motion, computed[k], rk4.states[k]);
      point.truncation = gap_between(scenario.motion, rk4.states[k], truth.states[k]);
      point.total = gap_between(scenario.motion, computed[k], truth.states[k]);
    }
  }
  return history;
}

std::optional<double> crossover_step(const History& history) {
  constexpr double ten_degrees = 36'000;
  const DoubleInterval rounding = history.peak(&Split::rounding)[Quantity::attitude];
  const DoubleInterval truncation = history.peak(&Split::truncation)[Quantity::attitude];
  if (rounding.lo == 0 || truncation.lo == 0 ||
      std::max(rounding.hi, truncation.hi) > ten_degrees) {
    return std::nullopt;
  }
  // (rounding / truncation)^(2/9), without libm.
  Real factor = square(Interval(rounding.hi) / truncation.hi).upper();
  mpfr_rootn_ui(factor.get(), factor.get(), 9, MPFR_RNDN);
  return std::abs(history.dt) * factor.to_double();
}

} // namespace ulpgauge::trajectory
