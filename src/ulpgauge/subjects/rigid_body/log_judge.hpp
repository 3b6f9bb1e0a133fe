// Someone's own time series of q and w, against the true solution from its first row.
#pragma once

#include "ulpgauge/subjects/rigid_body/history.hpp"

namespace ulpgauge::trajectory {

constexpr std::string_view open_loop_note =
    "The reference is the motion from the first row under a constant body torque. A closed-loop "
    "run, or any whose torque varies, cannot be certified: its distance from that motion is not "
    "numerical error.";

struct LogSummary {
  std::uint64_t rows = 0;
  /// Rows whose q has the other sign, relative to the true solution, than the row before.
  std::uint64_t sign_flips = 0;
  Gap last;
  /// Over all rows.
  Gap peak;
  /// The row whose attitude is certainly furthest off. The first is 1.
  std::uint64_t worst_row = 1;
  std::optional<Loss> loss;
};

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
  /// The first claim is on the attitude. Its note has lines on the table, to show to the user.
  Results results;
  /// The error of every row, if that was asked for.
  std::string csv;
};

/// Reads a file again at each higher precision that it needs. A pipe is read once, at one
/// precision, and its witnesses have no replay command.
JudgedLog judge_log(LogRequest request);

} // namespace ulpgauge::trajectory
