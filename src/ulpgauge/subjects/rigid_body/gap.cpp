#include "ulpgauge/subjects/rigid_body/gap.hpp"

#include <algorithm>
#include <functional>
#include <limits>
#include <span>

#include "ulpgauge/kernels/dynamics/invariants.hpp"
#include "ulpgauge/number/double_interval.hpp"

namespace ulpgauge::trajectory {
namespace {

using State = AttitudeState<Interval>;

DoubleInterval size_of(const Interval& x) {
  if (!x.is_bounded()) {
    return {0, infinity};
  }
  const Interval size = abs(x);
  return {std::abs(size.lower().to_double(MPFR_RNDD)), std::abs(size.upper().to_double(MPFR_RNDU))};
}

Interval largest(std::span<const Interval> parts) {
  Interval result;
  for (const Interval& part : parts) {
    result = max(result, abs(part));
  }
  return result;
}

/// The angle of the turn from one to the other, whatever their signs and lengths.
Interval arcseconds_between(const Quaternion<Interval>& a, const Quaternion<Interval>& b) {
  const auto [w, x, y, z] = multiply(Quaternion<Interval>{a.w, -a.x, -a.y, -a.z}, b);
  return atan2(norm(Vec3<Interval>{x, y, z}), abs(w)) * (2 * 180 * 3600) / Interval::pi();
}

Interval relative(const Interval& error, const Interval& now, const Interval& at_start) {
  return select(error == 0, 0, error / max(abs(now), abs(at_start)));
}

Gap finite_gap(const Motion& motion, const State& state, const State& reference) {
  const auto inertia = convert<Interval>(motion.inertia);
  const auto starting_rate = convert<Interval>(motion.start.w);
  const Interval energy = kinetic_energy(inertia, reference.w);
  const Interval momentum = momentum_norm(inertia, reference.w);
  const Interval starting_momentum = momentum_norm(inertia, starting_rate);
  const Vec3<Interval> a = inertial_momentum(inertia, state);
  const Vec3<Interval> b = inertial_momentum(inertia, reference);
  const std::vector<Interval> components = flatten(componentwise(std::minus<>(), state, reference));

  std::vector<Interval> quantities{
      largest(std::span(components).first(4)),
      largest(std::span(components).last(3)),
      arcseconds_between(state.q, reference.q),
      relative(kinetic_energy(inertia, state.w) - energy, energy,
               kinetic_energy(inertia, starting_rate)),
      relative(momentum_norm(inertia, state.w) - momentum, momentum, starting_momentum),
      relative(norm(Vec3<Interval>{a[0] - b[0], a[1] - b[1], a[2] - b[2]}), momentum,
               starting_momentum),
      norm(state.q) - 1};
  quantities.insert(quantities.end(), components.begin(), components.end());
  Gap gap;
  std::transform(quantities.begin(), quantities.end(), gap.values.begin(), size_of);
  return gap;
}

/// Every quantity that reads this component of the state, and no other.
void make_infinite(Gap& gap, std::size_t component) {
  using enum Quantity;
  constexpr std::array read_q{q, attitude, inertial_momentum, q_norm};
  constexpr std::array read_w{w, energy, momentum, inertial_momentum};
  constexpr std::size_t first_component = static_cast<std::size_t>(q_norm) + 1;
  for (const Quantity quantity : component < 4 ? read_q : read_w) {
    gap.values[static_cast<std::size_t>(quantity)] = {infinity, infinity};
  }
  gap.values[first_component + component] = {infinity, infinity};
}

} // namespace

bool is_bounded(const State& state) {
  const std::vector<Interval> parts = flatten(state);
  return std::all_of(parts.begin(), parts.end(), std::mem_fn(&Interval::is_bounded));
}

Gap Gap::uniform(const DoubleInterval& value) {
  Gap gap;
  gap.values.fill(value);
  return gap;
}

Gap Gap::unknown() { return uniform({0, infinity}); }

Gap gap_between(const Motion& motion, const State& state, const State& reference) {
  if (!is_bounded(reference)) {
    return Gap::unknown();
  }
  // No interval operation sees a NaN or an infinity: the reference stands in for it.
  const auto usable = [](const Interval& x, const Interval& stand_in) {
    return x.is_bounded() ? x : stand_in;
  };
  Gap gap = finite_gap(motion, componentwise(usable, state, reference), reference);
  const std::vector<Interval> components = flatten(state);
  for (std::size_t k = 0; k < components.size(); ++k) {
    if (!components[k].is_bounded()) {
      make_infinite(gap, k);
    }
  }
  return gap;
}

Gap max(const Gap& a, const Gap& b) {
  Gap larger;
  for (std::size_t k = 0; k < larger.values.size(); ++k) {
    larger.values[k] = {std::max(a.values[k].lo, b.values[k].lo),
                        std::max(a.values[k].hi, b.values[k].hi)};
  }
  return larger;
}

} // namespace ulpgauge::trajectory
