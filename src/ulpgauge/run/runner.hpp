// Runs experiments to their results files, with progress, checkpoints and clean stops.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "ulpgauge/io/experiment/load.hpp"
#include "ulpgauge/prove/certificate/coq.hpp"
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
  /// Whether SIGINT and SIGTERM save a checkpoint and end the process, which a library must not do.
  bool stops_on_signal = false;
  /// Without files there are no checkpoints, `out` is not used, and the results are only returned.
  bool writes_files = true;
  /// If present, checks the analyser's bounds, whose certificates go to OUT/STEM.certificates/.
  std::optional<certificate::Coq> coq;
};

/// OUT/STEM.checkpoint is there from the start of a run until OUT/STEM.json is written. It is empty
/// while no work is saved.
class Runner {
public:
  /// Refuses ranks that read different experiments and, under `resume`, a bad checkpoint.
  Runner(LoadedExperiment loaded, std::string stem, RunOptions options, Ranks& ranks);

  /// Marks any earlier results as about to be replaced. Call it on every experiment of a command
  /// before the first one runs.
  void announce() const;

  /// Writes OUT/STEM.json, on the leading rank. Call it once.
  Results run();

private:
  [[nodiscard]] bool is_writer() const { return options_.writes_files && ranks_->is_leader(); }
  [[nodiscard]] std::filesystem::path file(const std::string& extension) const;
  /// The text of OUT/STEM`extension` as the leading rank finds it.
  [[nodiscard]] std::optional<std::string> stored(const std::string& extension) const;
  [[nodiscard]] std::optional<Results> finished_results() const;
  void certify_bounds(Results& results) const;
  void save(const Journal& journal) const;
  void save(const Results& results) const;
  /// After a signal. `journal` is empty if the results are written already.
  [[noreturn]] void stop(const Journal& journal, int exit_code) const;

  LoadedExperiment loaded_;
  std::string stem_;
  RunOptions options_;
  Ranks* ranks_;
  Journal resumed_;
  /// Under `resume`, the results that need no run.
  std::optional<Results> finished_;
};

/// Throws InputError if a later run into this results file has begun and not finished.
void refuse_stale_results(const std::filesystem::path& file);

} // namespace ulpgauge
