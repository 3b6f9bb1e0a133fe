// How far a state of a rigid body is from a reference state.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "ulpgauge/study/results.hpp"
#include "ulpgauge/subjects/rigid_body/scenario.hpp"

namespace ulpgauge::trajectory {

/// `q` and `w` are the largest absolute error of a component, and the attitude is in arcseconds.
/// The next three are relative to the larger of the reference's value now and at the start, so
/// without a torque, and against the true solution, they are the usual drifts.
enum class Quantity : std::uint8_t { q, w, attitude, energy, momentum, inertial_momentum, q_norm };

constexpr std::size_t first_component = static_cast<std::size_t>(Quantity::q_norm) + 1;

/// Those of Quantity, and then the components.
constexpr std::array<std::string_view, 14> quantity_names{"q",      "w",        "attitude_arcsec",
                                                          "energy", "momentum", "inertial_momentum",
                                                          "q_norm", "qw",       "qx",
                                                          "qy",     "qz",       "wx",
                                                          "wy",     "wz"};

struct Gap {
  std::array<DoubleInterval, quantity_names.size()> values;

  const DoubleInterval& operator[](Quantity quantity) const {
    return values[static_cast<std::size_t>(quantity)];
  }

  /// Says nothing: from zero to infinity.
  static Gap unknown();
};

bool is_bounded(const AttitudeState<Interval>& state);

/// At the thread's precision. A quantity that reads a NaN or an infinity of `state` is infinite.
Gap gap_between(const Motion& motion, const AttitudeState<Interval>& state,
                const AttitudeState<Interval>& reference);

/// Encloses the larger of the two, for each quantity.
Gap max(const Gap& a, const Gap& b);

} // namespace ulpgauge::trajectory
