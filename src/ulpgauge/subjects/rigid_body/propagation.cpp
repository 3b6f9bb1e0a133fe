#include "ulpgauge/subjects/rigid_body/propagation.hpp"

#include "ulpgauge/reference/ladder.hpp"
#include "ulpgauge/subjects/rigid_body/enclosure/rk4_enclosure.hpp"
#include "ulpgauge/subjects/rigid_body/enclosure/true_enclosure.hpp"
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

Scenario scenario_of(std::span<const Real> inputs, Length length) {
  std::vector<Real> columns(inputs.begin(), inputs.end());
  if (length == Length::duration) {
    columns.back() = steps_in(inputs.back(), inputs[inputs.size() - 2]);
  }
  return read_scenario(columns);
}

class PropagationSubject final : public OpaqueSubject {
public:
  PropagationSubject(Scheme scheme, Length length) : scheme_(scheme), length_(length) {}

  [[nodiscard]] std::vector<Real> run(std::span<const Real> inputs,
                                      const Format& format) const override {
    const Scenario scenario = scenario_of(inputs, length_);
    const auto integrator = make_integrator(scenario, format, scheme_);
    integrator->advance(scenario.steps);
    return flatten(integrator->state());
  }

private:
  Scheme scheme_;
  Length length_;
};

class PropagationReference final : public OpaqueReference {
public:
  PropagationReference(Meaning meaning, Length length) : meaning_(meaning), length_(length) {}

  [[nodiscard]] std::vector<Group> extras() const override {
    std::vector<Group> groups;
    if (meaning_ == Meaning::solution) {
      groups = {vector_group("rk4_q", "wxyz", Role::quaternion), vector_group("rk4_w", "xyz")};
    }
    if (length_ == Length::duration) {
      groups.push_back(scalar_group("steps", Role::count));
    }
    return groups;
  }

  [[nodiscard]] std::vector<Interval> enclose(std::span<const Real> inputs,
                                              const Format& /*format*/) const override {
    const Scenario scenario = scenario_of(inputs, length_);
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

  [[nodiscard]] int top_precision(const Format& format) const override {
    return top_precision_for(meaning_, format);
  }

private:
  Meaning meaning_;
  Length length_;
};

} // namespace

std::vector<Group> propagation_inputs(Length length) {
  std::vector<Group> groups = scenario_groups();
  if (length == Length::duration) {
    groups.back() = scalar_group("duration");
  }
  return groups;
}

KernelSubject propagation_subject(Scheme scheme, Length length) {
  return KernelSubject(std::make_shared<PropagationSubject>(scheme, length));
}

KernelReference propagation_reference(Meaning meaning, Length length) {
  return KernelReference(std::make_shared<PropagationReference>(meaning, length));
}

// A Taylor step costs about the cube of the precision, and an RK4 step under the square.
int top_precision_for(Meaning meaning, const Format& format) {
  return (meaning == Meaning::rk4 ? ladder_for(format, 2048, 2) : ladder_for(format, 512, 1)).top;
}

} // namespace ulpgauge::trajectory
