// Someone's own time series of q and w, against the true solution from its first row.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "ulpgauge/subjects/rigid_body/enclosure/true_enclosure.hpp"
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

/// Takes a row at a time, in constant memory.
class LogJudge {
public:
  /// The motion starts from the first row, which must then be given to `judge` like the others.
  LogJudge(const Motion& motion, const Format& format, int precision);

  /// The error of the next row, which is `elapsed` after the first. With `rescale`, the length of
  /// its q means nothing, as when it stands for an MRP set.
  const Gap& judge(const Rational& elapsed, const AttitudeState<Real>& state, bool rescale);
  [[nodiscard]] const LogSummary& summary() const { return summary_; }

private:
  Motion motion_;
  int precision_;
  TrueEnclosure truth_;
  bool flipped_ = false;
  LogSummary summary_;
};

} // namespace ulpgauge::trajectory
