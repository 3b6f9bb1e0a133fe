// What `trajectory` reads. Everything here throws InputError, with the place and the cause.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ulpgauge/io/table/reader.hpp"
#include "ulpgauge/subjects/rigid_body/scenario.hpp"

namespace ulpgauge::trajectory {

/// `count` finite numbers with commas between them, as the value of `flag`.
std::vector<Real> read_numbers(const std::string& flag, std::string_view text, std::size_t count,
                               const Format& format);

/// A valid tensor from three principal moments, or from nine entries row by row.
Mat3<Real> read_tensor(const std::string& flag, std::string_view text, const Format& format);

/// Refuses a quaternion that is zero.
void require_attitude(const Quaternion<Real>& q);

/// Every row of a table that was opened with the columns of scenario_groups(), validated.
std::vector<Scenario> read_scenarios(TableReader& reader);

} // namespace ulpgauge::trajectory
