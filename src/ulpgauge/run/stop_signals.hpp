#pragma once

#include <csignal>
#include <functional>
#include <thread>

namespace ulpgauge {

/// While this lives, SIGINT and SIGTERM do not kill the process. They have another thread call
/// `stop`, at once and whatever the rest are doing, with the exit code for the signal. `stop` saves
/// what it must and ends the process. Further signals change nothing. Only one may live at a time.
class StopSignals {
public:
  explicit StopSignals(std::function<void(int exit_code)> stop);
  ~StopSignals();
  StopSignals(const StopSignals&) = delete;
  StopSignals& operator=(const StopSignals&) = delete;

private:
  struct sigaction earlier_interrupt_ {};
  struct sigaction earlier_terminate_ {};
  std::thread watcher_;
};

} // namespace ulpgauge
