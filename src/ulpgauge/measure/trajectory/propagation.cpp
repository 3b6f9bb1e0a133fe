#include "ulpgauge/measure/trajectory/propagation.hpp"

#include <algorithm>

#include "ulpgauge/measure/trajectory/rk4_enclosure.hpp"
#include "ulpgauge/measure/trajectory/true_enclosure.hpp"
#include "ulpgauge/reference/ladder.hpp"
#include "ulpgauge/support/error.hpp"

namespace ulpgauge::trajectory {
namespace {

AttitudeState<Interval> final_state(const Scenario& scenario, Meaning meaning) {
  const auto& [motion, dt, steps] = scenario;
  if (steps == 0) {
    return starting_state(motion);
  }
  if (!has_solution(motion) || !dt.is_finite()) {
    return uniform_state(Interval::undefined());
  }
  if (meaning == Meaning::rk4) {
    Rk4Enclosure enclosure(motion, dt);
    enclosure.advance_to(steps);
    return enclosure.state();
  }
  TrueEnclosure enclosure(motion);
  enclosure.advance_to(to_rational(dt) * steps, taylor_budget(steps));
  return enclosure.state();
}

} // namespace

std::vector<Group> Propagation::inputs() const {
  std::vector<Group> groups = scenario_groups();
  if (length_ == Length::duration) {
    groups.back() = scalar_group("duration");
  }
  return groups;
}

Scenario Propagation::read(std::span<const Real> inputs) const {
  std::vector<Real> columns(inputs.begin(), inputs.end());
  if (length_ == Length::duration) {
    columns.back() = steps_in(inputs.back(), inputs[inputs.size() - 2]);
  }
  return read_scenario(columns);
}

std::vector<Real> Propagation::compute(std::span<const Real> inputs, const Format& format) const {
  const Scenario scenario = read(inputs);
  const auto integrator = make_integrator(scenario, format, scheme_);
  integrator->advance(scenario.steps);
  return flatten(integrator->state());
}

std::vector<Group> Propagation::extras() const {
  std::vector<Group> groups;
  if (meaning_ == Meaning::solution) {
    groups = {vector_group("rk4_q", "wxyz", Role::quaternion), vector_group("rk4_w", "xyz")};
  }
  if (length_ == Length::duration) {
    groups.push_back(scalar_group("steps", Role::count));
  }
  return groups;
}

std::vector<Interval> Propagation::enclose(std::span<const Real> inputs,
                                           const Format& /*format*/) const {
  const Scenario scenario = read(inputs);
  std::vector<Interval> values = flatten(final_state(scenario, meaning_));
  if (meaning_ == Meaning::solution) {
    const std::vector<Interval> rk4 = flatten(final_state(scenario, Meaning::rk4));
    values.insert(values.end(), rk4.begin(), rk4.end());
  }
  if (length_ == Length::duration) {
    values.emplace_back(static_cast<double>(scenario.steps));
  }
  return values;
}

int Propagation::top_precision(const Format& format) const {
  return top_precision_for(meaning_, format);
}

// A Taylor step costs about the cube of the precision, and an RK4 step under the square.
int top_precision_for(Meaning meaning, const Format& format) {
  const int first = ladder_for(format).first;
  return meaning == Meaning::rk4 ? std::max(2048, 2 * first) : std::max(512, first);
}

} // namespace ulpgauge::trajectory
