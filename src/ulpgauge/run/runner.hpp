// Runs experiments to their results files, with progress, checkpoints and clean stops.
#pragma once

#include <filesystem>
#include <stdexcept>
#include <string>

#include "ulpgauge/io/experiment/load.hpp"
#include "ulpgauge/run/checkpoint.hpp"
#include "ulpgauge/run/ranks.hpp"

namespace ulpgauge {

struct RunOptions {
  /// The folder for results and checkpoints, which must exist.
  std::filesystem::path out;
  unsigned threads = 1;
  bool resume = false;
  /// Whether to evaluate every sample in MPFR, without the vectorised filter.
  bool mpfr_only = false;
};

/// Thrown once the checkpoint is safe, after SIGINT or SIGTERM.
struct Interrupted : std::runtime_error {
  Interrupted(const std::string& message, int number) : runtime_error(message), signal(number) {}
  int signal;
};

/// The exit code after a signal is this plus its number.
constexpr int killed_by_signal = 128;

/// From now on SIGINT and SIGTERM ask for a clean stop. Another, over a second later, kills.
void catch_stop_signals();

class Runner {
public:
  /// Under `resume` this reads the checkpoint, so that a bad one is refused before any work.
  Runner(LoadedExperiment loaded, std::string stem, RunOptions options, Ranks& ranks);

  /// Writes OUT/STEM.json, on the leading rank.
  Results run();

private:
  [[nodiscard]] std::filesystem::path file(const std::string& extension) const;
  /// The text of OUT/STEM`extension` as the leading rank finds it; empty if there is none.
  [[nodiscard]] std::string stored(const std::string& extension) const;
  [[nodiscard]] std::optional<Results> finished_results() const;

  LoadedExperiment loaded_;
  std::string stem_;
  RunOptions options_;
  Ranks* ranks_;
  Journal resumed_;
};

} // namespace ulpgauge
