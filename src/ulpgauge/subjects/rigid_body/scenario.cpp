#include "ulpgauge/subjects/rigid_body/scenario.hpp"

#include <string>

#include "ulpgauge/number/numeral.hpp"
#include "ulpgauge/subjects/formulas/formulas.hpp"
#include "ulpgauge/support/error.hpp"

namespace ulpgauge::trajectory {

std::vector<Group> scenario_groups() {
  std::vector<Group> groups = rk4_step_kernel().inputs;
  groups.push_back(scalar_group("steps", Role::count));
  return groups;
}

Scenario read_scenario(std::span<const Real> inputs) {
  ColumnReader in(inputs);
  return {{in.matrix<3>(), in.state(), in.vector<3>()}, in.scalar(), step_count(in.scalar())};
}

std::uint64_t step_count(const Real& count) {
  const auto shown = [&] { return to_decimal(count, Format::binary64()); };
  if (mpfr_integer_p(count.get()) == 0 || count.sign() < 0) {
    throw InputError("steps must be a whole number that is not negative, but is " + shown());
  }
  if (count > Real(static_cast<double>(max_steps))) {
    throw InputError(shown() + " steps are past the limit of " + std::to_string(max_steps));
  }
  return mpfr_get_ui(count.get(), MPFR_RNDN);
}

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

bool is_at_rest(const Motion& motion) {
  return motion.start.w == Vec3<Real>{} && motion.torque == Vec3<Real>{};
}

} // namespace ulpgauge::trajectory
