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
  /// Whether checkpoints of formats 1 and 2 have no place for it.
  bool is_added = false;
};

/// A caller must ask for the same stages in the same order on every rank and after a resume, so
/// what it asks next may depend only on the experiment and on the tallies that it got back.
class Executor {
public:
  virtual ~Executor() = default;
  /// The merged tally of all the stage's jobs.
  virtual Tally run(const Stage& stage) = 0;
  /// Whether the next stage, other than an added one, was begun under checkpoint format 1 or 2.
  [[nodiscard]] virtual bool is_replaying_old_format() const { return false; }
};

/// Passes every stage on as an added one. The other executor must outlive it.
class AddedStages final : public Executor {
public:
  explicit AddedStages(Executor& inner) : inner_(&inner) {}

  Tally run(const Stage& stage) override {
    Stage added = stage;
    added.is_added = true;
    return inner_->run(added);
  }

private:
  Executor* inner_;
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
