#include "ulpgauge/measure/trajectory/kernels.hpp"

#include "ulpgauge/catalog/catalog.hpp"
#include "ulpgauge/catalog/loop.hpp"
#include "ulpgauge/measure/trajectory/integrator.hpp"

namespace ulpgauge {
namespace {

using namespace trajectory;

class Propagation final : public Loop {
public:
  [[nodiscard]] std::vector<Real> compute(std::span<const Real> inputs,
                                          const Format& format) const override {
    const Scenario scenario = read_scenario(inputs);
    const auto integrator = make_integrator(scenario, format, Scheme::plain);
    integrator->advance(scenario.steps);
    return flatten(integrator->state());
  }

  [[nodiscard]] std::vector<Interval> enclose(std::span<const Real> inputs,
                                              const Format& /*format*/) const override {
    const auto [motion, dt, steps] = read_scenario(inputs);
    const auto inertia = convert<Interval>(motion.inertia);
    const auto torque = convert<Interval>(motion.torque);
    auto y = convert<Interval>(motion.start);
    y = make_state(y.q, y.w);
    for (std::uint64_t step = 0; step < steps; ++step) {
      y = rk4_raw_step(inertia, y, torque, Interval(dt));
    }
    return flatten(make_state(y.q, y.w));
  }

  [[nodiscard]] int top_precision(const Format& /*format*/) const override { return 2048; }
};

} // namespace

std::vector<Kernel> trajectory_kernels() {
  const Kernel step = rk4_step_kernel();
  return {{.name = "propagate",
           .summary = "Normalises q, and then takes RK4 steps",
           .conventions = step.conventions,
           .inputs = scenario_groups(),
           .outputs = step.outputs,
           .loop = std::make_shared<Propagation>(),
           .default_base = "(1 + steps) * cond(i) * (1 + norm(w))",
           .default_ulps = 4}};
}

} // namespace ulpgauge
