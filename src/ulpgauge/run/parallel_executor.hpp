// The executor that shares a stage's jobs among threads and ranks.
#pragma once

#include <cstddef>
#include <functional>
#include <mutex>

#include "ulpgauge/measure/stage.hpp"
#include "ulpgauge/run/checkpoint.hpp"
#include "ulpgauge/run/ranks.hpp"

namespace ulpgauge {

/// This process's fair share of the cores that it may use.
unsigned default_threads(const Ranks& ranks);

/// Runs a stage in batches of consecutive jobs, about half a second each, or one job for each
/// thread if that is longer. After a batch every rank holds the same journal, so a run can stop
/// there and resume on any number of threads and ranks. Timing decides only where the batches end,
/// which no tally depends on.
class ParallelExecutor final : public Executor {
public:
  /// Called after each batch, with the stage's record. It may throw to stop the run.
  using Observer = std::function<void(const Stage&, const StageRecord&)>;

  /// Work that `journal` records is not done again.
  ParallelExecutor(Ranks& ranks, unsigned threads, Journal journal = {}, Observer observer = {});

  Tally run(const Stage& stage) override;
  [[nodiscard]] bool is_replaying_old_format() const override;

  /// The batches that are finished. Any thread may ask, at any time.
  [[nodiscard]] Journal journal() const;

private:
  Ranks* ranks_;
  unsigned threads_;
  Journal journal_;
  /// Held to change the journal, and to read it from another thread than the one in `run`.
  mutable std::mutex mutex_;
  Observer observer_;
  std::size_t stages_begun_ = 0;
};

} // namespace ulpgauge
