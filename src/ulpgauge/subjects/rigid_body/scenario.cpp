#include "ulpgauge/subjects/rigid_body/scenario.hpp"

#include "ulpgauge/number/numeral.hpp"
#include "ulpgauge/reference/ladder.hpp"
#include "ulpgauge/subjects/formulas/formulas.hpp"
#include "ulpgauge/support/error.hpp"

namespace ulpgauge::trajectory {

std::vector<Group> scenario_groups() {
  std::vector<Group> groups = rk4_step_kernel().inputs;
  groups.push_back(scalar_group("steps", Role::count));
  return groups;
}

Scenario read_scenario(std::span<const Real> inputs) {
  const Real& count = inputs.back();
  const auto shown = [&] { return to_decimal(count, Format::binary64()); };
  if (mpfr_integer_p(count.get()) == 0 || count.sign() < 0) {
    throw InputError("steps must be a whole number that is not negative, but is " + shown());
  }
  if (count > Real(static_cast<double>(max_steps))) {
    throw InputError(shown() + " steps are past the limit of " + std::to_string(max_steps));
  }
  ColumnReader in(inputs);
  return {{in.matrix<3>(), in.state(), in.vector<3>()},
          in.scalar(),
          mpfr_get_ui(count.get(), MPFR_RNDN)};
}

bool is_at_rest(const Motion& motion) {
  return motion.start.w == Vec3<Real>{} && motion.torque == Vec3<Real>{};
}

// A Taylor step costs about the cube of the precision, and an RK4 step under the square.
int top_precision_for(Meaning meaning, const Format& format) {
  return (meaning == Meaning::rk4 ? ladder_for(format, 2048, 2) : ladder_for(format, 512, 1)).top;
}

} // namespace ulpgauge::trajectory
