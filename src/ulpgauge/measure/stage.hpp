// Work as measure/ hands it out: numbered jobs whose tallies merge. Only run/ knows who runs them.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "ulpgauge/measure/tally.hpp"

namespace ulpgauge {

struct Stage {
  /// Runs one job. Each thread has a worker of its own.
  using Worker = std::function<Tally(std::uint64_t job)>;

  /// For the progress line.
  std::string label;
  /// A job should take well under a second, since checkpoints and stops fall between jobs.
  std::uint64_t jobs = 0;
  /// In all the jobs together.
  std::uint64_t samples = 0;
  std::function<Worker()> make_worker;
};

/// A caller must ask for the same stages in the same order on every rank and after a resume, so
/// what it asks next may depend only on the experiment and on the tallies that it got back.
class Executor {
public:
  virtual ~Executor() = default;
  /// The merged tally of all the stage's jobs.
  virtual Tally run(const Stage& stage) = 0;
};

class SerialExecutor final : public Executor {
public:
  Tally run(const Stage& stage) override {
    Tally total;
    const Stage::Worker worker = stage.make_worker();
    for (std::uint64_t job = 0; job < stage.jobs; ++job) {
      merge(total, worker(job));
    }
    return total;
  }
};

} // namespace ulpgauge
