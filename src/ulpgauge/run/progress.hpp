#pragma once

#include <chrono>
#include <string>

#include "ulpgauge/measure/stage.hpp"
#include "ulpgauge/run/checkpoint.hpp"

namespace ulpgauge {

/// "sweep  40%  12.5 M/s  0:07 left", for `rate` in samples a second.
std::string describe_progress(const Stage& stage, const StageRecord& record, double rate);

/// One line on standard error, rewritten in place and erased at the end.
class ProgressLine {
public:
  /// It shows only if `is_wanted` and standard error is a terminal.
  ProgressLine(std::string title, bool is_wanted, const Journal& resumed);
  ~ProgressLine() { erase(); }
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;

  /// Starts a task, whose name is the title from now on. Where standard error is no terminal, it
  /// gets a line of its own.
  void announce(const std::string& task);
  void update(const Stage& stage, const StageRecord& record);
  /// For a drift curve, which is no stage.
  void update(std::uint64_t step, std::uint64_t steps) {
    update({"drift", steps, steps}, {steps, steps, step});
  }
  void erase() const;

private:
  std::string title_;
  bool is_shown_;
  std::chrono::steady_clock::time_point last_update_ = std::chrono::steady_clock::now();
  /// The current stage's finished jobs at the last update; 0 between stages.
  std::uint64_t jobs_done_ = 0;
};

} // namespace ulpgauge
