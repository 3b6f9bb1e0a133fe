#include "ulpgauge/subjects/rigid_body/validation.hpp"

#include "ulpgauge/kernels/dynamics/inertia.hpp"
#include "ulpgauge/reference/ladder.hpp"
#include "ulpgauge/support/error.hpp"

namespace ulpgauge::trajectory {

void require_valid_tensor(const Mat3<Real>& inertia) {
  const PrecisionScope exact(ladder_for(Format::mpfr(Format::max_precision)).top);
  try {
    static_cast<void>(InertiaTensor<Interval>::from_matrix(convert<Interval>(inertia)));
  } catch (const std::invalid_argument& refusal) {
    throw InputError(refusal.what());
  }
}

void require_attitude(const Quaternion<Real>& q) {
  if (flatten(q) == std::vector<Real>(4)) {
    throw InputError("the quaternion is zero, which is no attitude");
  }
}

} // namespace ulpgauge::trajectory
