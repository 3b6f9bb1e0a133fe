#pragma once

#include "ulpgauge/subjects/rigid_body/scenario.hpp"

namespace ulpgauge::trajectory {

/// Throws InputError unless the tensor passes InertiaTensor's checks in exact arithmetic. All its
/// entries must be finite.
void require_valid_tensor(const Mat3<Real>& inertia);

/// Throws InputError for a quaternion that is zero.
void require_attitude(const Quaternion<Real>& q);

} // namespace ulpgauge::trajectory
