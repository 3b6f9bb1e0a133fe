#include "ulpgauge/subjects/rigid_body/kernels.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "ulpgauge/number/numeral.hpp"
#include "ulpgauge/subjects/formulas/formulas.hpp"
#include "ulpgauge/subjects/rigid_body/enclosure/rk4_enclosure.hpp"
#include "ulpgauge/subjects/rigid_body/enclosure/true_enclosure.hpp"
#include "ulpgauge/subjects/rigid_body/integrator.hpp"
#include "ulpgauge/support/error.hpp"
#include "ulpgauge/support/map_vector.hpp"

namespace ulpgauge::trajectory {
namespace {

/// What the last input is.
enum class Length : std::uint8_t {
  steps,
  /// A time. The whole number nearest to duration / dt is then an extra, `steps`.
  duration,
};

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

/// The whole number nearest to duration / dt. Throws InputError unless there is one, at least 0.
Real steps_in(const Real& duration, const Real& dt) {
  Real count;
  mpfr_div(count.get(), duration.get(), dt.get(), MPFR_RNDN);
  if (!count.is_finite() || count.sign() < 0) {
    throw InputError("a duration of " + to_decimal(duration, 6, MPFR_RNDN) +
                     " cannot be covered in steps of " + to_decimal(dt, 6, MPFR_RNDN));
  }
  mpfr_rint(count.get(), count.get(), MPFR_RNDN);
  return count;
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
    return flatten(integrate(scenario, format, scheme_, {&scenario.steps, 1}).back());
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

using Definitions = decltype(Kernel::definitions);

/// The angle of the turn from one attitude to another, whatever their signs and lengths.
std::string angle_between(const std::string& a, const std::string& b) {
  return fmt::format("2 * atan2(norm({0}[0] * {1}[1:4] - {1}[0] * {0}[1:4] - "
                     "cross({0}[1:4], {1}[1:4])), abs(dot({0}, {1})))",
                     a, b);
}

/// `v` turned by the attitude `q`, of any length but zero.
std::string rotated(const std::string& q, const std::string& v) {
  return fmt::format("({1} + 2 * cross({0}[1:4], cross({0}[1:4], {1}) + {0}[0] * ({1})) / "
                     "dot({0}, {0}))",
                     q, v);
}

void define_angle(Definitions& definitions, const std::string& name, const std::string& a,
                  const std::string& b) {
  definitions[name + "_radians"] = angle_between(a, b);
  definitions[name + "_degrees"] = name + "_radians * 180 / pi";
  definitions[name + "_arcsec"] = name + "_degrees * 3600";
}

Definitions definitions_for(Meaning meaning, const Kernel& step) {
  Definitions definitions{
      {"time", "steps * dt"},
      // Every step may err as one of rk4_step does, and a wrong rate drifts the phase from then on.
      {"rate_base", step.definitions.at("rate_base")},
      {"run_base", "(1 + steps) * [(1 + abs(time) * rate_base) * [1, 1, 1, 1], "
                   "rate_base * (1 + abs(time) * (norm(w) + norm(out_w))) * [1, 1, 1]]"},
      {"energy_drift", "dot(computed_w, i * computed_w) / dot(w, i * w) - 1"},
      {"momentum_drift", "norm(i * computed_w) / norm(i * w) - 1"},
      {"starting_q", "if(norm(q) > 0, q, [1, 0, 0, 0])"},
      {"inertial_momentum_drift",
       fmt::format("norm({} - {}) / norm(i * w)", rotated("computed_q", "i * computed_w"),
                   rotated("starting_q", "i * w"))},
      {"norm_drift", "norm(computed_q) - 1"},
      {"top_angle", "time * wz * (i22 - i00) / i00"},
      {"symmetric_top", "[wx * cos(top_angle) - wy * sin(top_angle), "
                        "wx * sin(top_angle) + wy * cos(top_angle), wz]"}};
  define_angle(definitions, "attitude", "computed_q", "out_q");
  if (meaning == Meaning::solution) {
    definitions["rk4"] = "[rk4_q, rk4_w]";
    definitions["rounding"] = "computed - rk4";
    definitions["truncation"] = "rk4 - out";
    define_angle(definitions, "rounding", "computed_q", "rk4_q");
    define_angle(definitions, "truncation", "rk4_q", "out_q");
  }
  return definitions;
}

struct Entry {
  const char* name;
  const char* summary;
  Scheme scheme = Scheme::plain;
  Meaning meaning = Meaning::rk4;
  Length length = Length::steps;
};

constexpr std::array<Entry, 9> entries{{
    {"propagate", "Normalises q and takes RK4 steps, against RK4 in real arithmetic"},
    {"propagate_compensated", "propagate, with Kahan's summation of the steps",
     Scheme::compensated},
    {"propagate_gyro_dropped", "propagate with a fault: no gyroscopic term",
     Scheme::gyroscopic_dropped},
    {"propagate_gyro_flipped", "propagate with a fault: the gyroscopic term's sign is flipped",
     Scheme::gyroscopic_flipped},
    {"propagate_product_swapped", "propagate with a fault: w multiplies q from the left",
     Scheme::product_swapped},
    {"propagate_second_order", "propagate with a fault: the midpoint rule in place of RK4",
     Scheme::second_order},
    {"trajectory", "propagate, against the true solution at steps * dt", Scheme::plain,
     Meaning::solution},
    {"trajectory_timed", "trajectory, for the whole number of steps nearest to duration / dt",
     Scheme::plain, Meaning::solution, Length::duration},
    {"trajectory_timed_compensated", "trajectory_timed, with Kahan's summation of the steps",
     Scheme::compensated, Meaning::solution, Length::duration},
}};

Kernel kernel_of(const Entry& entry, const Kernel& step) {
  std::vector<Group> inputs = scenario_groups();
  if (entry.length == Length::duration) {
    inputs.back() = scalar_group("duration");
  }
  return {{.name = entry.name,
           .summary = entry.summary,
           .conventions = fmt::format(
               "Quaternions are Hamilton, scalar first, and turn body vectors into inertial ones. "
               "The rate w and the constant torque t are in the body frame. At most {} steps.",
               max_steps),
           .inputs = inputs,
           .outputs = step.outputs,
           .definitions = definitions_for(entry.meaning, step),
           // The true solution is further off than real RK4 by the truncation, at most.
           .default_base = entry.meaning == Meaning::rk4 ? "run_base"
                                                         : "run_base + abs(truncation) / (4 * eps)",
           .default_ulps = 4,
           .has_fault = entry.scheme != Scheme::plain && entry.scheme != Scheme::compensated},
          KernelSubject(std::make_shared<PropagationSubject>(entry.scheme, entry.length)),
          KernelReference(std::make_shared<PropagationReference>(entry.meaning, entry.length))};
}

} // namespace
} // namespace ulpgauge::trajectory

namespace ulpgauge {

std::vector<Kernel> trajectory_kernels() {
  const Kernel step = rk4_step_kernel();
  return map_vector(trajectory::entries, [&](const trajectory::Entry& entry) {
    return trajectory::kernel_of(entry, step);
  });
}

bool means_propagation(std::string_view name) {
  using namespace trajectory;
  return std::ranges::any_of(entries, [&](const Entry& entry) {
    return entry.name == name && entry.meaning == Meaning::rk4 && entry.length == Length::steps;
  });
}

} // namespace ulpgauge
