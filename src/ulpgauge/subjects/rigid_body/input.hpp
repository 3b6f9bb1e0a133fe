// What `trajectory` reads. Everything here throws InputError, with the place and the cause.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ulpgauge/subjects/rigid_body/log_judge.hpp"

namespace ulpgauge::trajectory {

/// `count` finite numbers with commas between them, as the value of `flag`.
std::vector<Real> read_numbers(const std::string& flag, std::string_view text, std::size_t count,
                               const Format& format);

/// A valid tensor from three principal moments, or from nine entries row by row.
Mat3<Real> read_tensor(const std::string& flag, std::string_view text, const Format& format);

/// Every row of a table of `propagate` inputs, validated.
std::vector<Scenario> read_scenarios(const std::string& path, const Format& format,
                                     std::string_view mapping);

struct LogRequest {
  std::string path;
  std::string mapping;
  Format format;
  Mat3<Real> inertia;
  Vec3<Real> torque;
  /// The time between rows, in place of a `time` column.
  std::optional<Real> dt;
  std::optional<int> top_precision;
  /// The limit on the attitude's error.
  std::optional<double> arcsec;
  bool wants_csv = false;
  /// The command that judges this log again.
  std::string replay;
};

struct JudgedLog {
  LogSummary summary;
  /// The first claim is on the attitude.
  Results results;
  /// The error of every row, if that was asked for.
  std::string csv;
};

/// Reads a file again at each higher precision that it needs. A pipe is read once, at one
/// precision, and its witnesses have no replay command.
JudgedLog judge_log(LogRequest request);

} // namespace ulpgauge::trajectory
