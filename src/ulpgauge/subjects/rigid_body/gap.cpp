#include "ulpgauge/subjects/rigid_body/gap.hpp"

#include <algorithm>
#include <functional>
#include <span>

#include "ulpgauge/kernels/dynamics/invariants.hpp"
#include "ulpgauge/measure/error_measure.hpp"

namespace ulpgauge::trajectory {
namespace {

using State = AttitudeState<Interval>;

DoubleInterval error_of(const Interval& deviation, const Interval& unit = 1) {
  return deviation.is_bounded() ? error_in_units(abs(deviation), unit)
                                : DoubleInterval{0, infinity};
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

Gap finite_gap(const Motion& motion, const State& state, const State& reference) {
  const auto inertia = convert<Interval>(motion.inertia);
  const auto starting_rate = convert<Interval>(motion.start.w);
  const Interval energy = kinetic_energy(inertia, reference.w);
  const Interval momentum = momentum_norm(inertia, reference.w);
  const Interval energy_unit = max(abs(energy), abs(kinetic_energy(inertia, starting_rate)));
  const Interval momentum_unit = max(momentum, momentum_norm(inertia, starting_rate));
  const Vec3<Interval> a = inertial_momentum(inertia, state);
  const Vec3<Interval> b = inertial_momentum(inertia, reference);
  const std::vector<Interval> components = flatten(componentwise(std::minus<>(), state, reference));

  Gap gap{{error_of(largest(std::span(components).first(4))),
           error_of(largest(std::span(components).last(3))),
           error_of(arcseconds_between(state.q, reference.q)),
           error_of(kinetic_energy(inertia, state.w) - energy, energy_unit),
           error_of(momentum_norm(inertia, state.w) - momentum, momentum_unit),
           error_of(norm(Vec3<Interval>{a[0] - b[0], a[1] - b[1], a[2] - b[2]}), momentum_unit),
           error_of(norm(state.q) - 1)}};
  for (std::size_t k = 0; k < components.size(); ++k) {
    gap.values[first_component + k] = error_of(components[k]);
  }
  return gap;
}

/// Every quantity that reads this component of the state, and no other.
void make_infinite(Gap& gap, std::size_t component) {
  using enum Quantity;
  constexpr std::array read_q{q, attitude, inertial_momentum, q_norm};
  constexpr std::array read_w{w, energy, momentum, inertial_momentum};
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

Gap Gap::unknown() {
  Gap gap;
  gap.values.fill({0, infinity});
  return gap;
}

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
    larger.values[k] = max(a.values[k], b.values[k]);
  }
  return larger;
}

} // namespace ulpgauge::trajectory
