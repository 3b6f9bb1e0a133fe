#include "ulpgauge/run/runner.hpp"

#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <utility>

#include <fmt/core.h>

#include "ulpgauge/io/files.hpp"
#include "ulpgauge/io/results_json.hpp"
#include "ulpgauge/run/parallel_executor.hpp"
#include "ulpgauge/run/platform.hpp"
#include "ulpgauge/run/progress.hpp"
#include "ulpgauge/support/error.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;

/// Batches take about half a second, so a checkpoint follows every second one.
constexpr std::chrono::milliseconds checkpoint_interval(800);
constexpr std::size_t largest_stored_file = std::size_t{1} << 30U;

std::atomic<int> stop_signal = 0;

/// `timeout` and launchers send a signal twice at once, so only one that comes over a second after
/// the first ends the process without a checkpoint.
void ask_to_stop(int number) {
  static std::atomic<Clock::time_point> first_asked;
  Clock::time_point earlier;
  if (!first_asked.compare_exchange_strong(earlier, Clock::now()) &&
      Clock::now() - earlier > std::chrono::seconds(1)) {
    std::_Exit(killed_by_signal + number);
  }
  stop_signal = number;
}

/// The signal that any rank has had, or 0.
int agreed_stop_signal(Ranks& ranks) {
  int agreed = 0;
  for (const std::string& number : ranks.exchange(std::to_string(stop_signal.load()))) {
    agreed = std::max(agreed, std::stoi(number));
  }
  return agreed;
}

std::uint64_t samples_in(const Journal& journal) {
  std::uint64_t samples = 0;
  for (const StageRecord& record : journal) {
    if (record.jobs_done == record.jobs) {
      samples += record.samples;
    } else if (!record.tally.empty()) {
      samples += record.tally[0].counted + record.tally[0].excluded + record.tally[0].unresolved;
    }
  }
  return samples;
}

} // namespace

void catch_stop_signals() {
  struct sigaction action {};
  action.sa_handler = ask_to_stop;
  action.sa_flags = SA_RESTART;
  sigfillset(&action.sa_mask);
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
}

Runner::Runner(LoadedExperiment loaded, std::string stem, RunOptions options, Ranks& ranks)
    : loaded_(std::move(loaded)), stem_(std::move(stem)), options_(std::move(options)),
      ranks_(&ranks) {
  for (Trial& trial : loaded_.experiment.trials) {
    if (options_.mpfr_only) {
      trial.problem.filter = nullptr;
    }
  }
  if (const std::string text = options_.resume ? stored(".checkpoint") : ""; !text.empty()) {
    resumed_ = at_place(printable(file(".checkpoint").string()),
                        [&] { return read_checkpoint(loaded_.experiment.provenance, text); });
  }
}

fs::path Runner::file(const std::string& extension) const {
  return options_.out / (stem_ + extension);
}

std::string Runner::stored(const std::string& extension) const {
  const bool is_here = ranks_->is_leader() && fs::exists(file(extension));
  return ranks_->exchange(is_here ? read_file(file(extension), largest_stored_file) : "").front();
}

std::optional<Results> Runner::finished_results() const {
  const std::string text = stored(".json");
  if (text.empty()) {
    return std::nullopt;
  }
  Results results = results_from_json(text, file(".json").string());
  const Provenance& then = results.experiment;
  const Provenance& now = loaded_.experiment.provenance;
  if (then.text != now.text || then.overrides != now.overrides ||
      then.input_files != now.input_files) {
    return std::nullopt;
  }
  return results;
}

Results Runner::run() {
  if (options_.resume && resumed_.empty()) {
    if (auto results = finished_results()) {
      return *results;
    }
  }
  const Experiment& experiment = loaded_.experiment;
  const auto start = Clock::now();
  auto last_saved = start;
  ProgressLine progress(stem_, ranks_->is_leader(), resumed_);
  ParallelExecutor executor(
      *ranks_, options_.threads, resumed_, [&](const Stage& stage, const StageRecord& record) {
        progress.update(stage, record);
        const int signal = agreed_stop_signal(*ranks_);
        if (ranks_->is_leader() &&
            (signal != 0 || Clock::now() - last_saved >= checkpoint_interval)) {
          write_file(file(".checkpoint"),
                     write_checkpoint(experiment.provenance, executor.journal()));
          last_saved = Clock::now();
        }
        if (signal != 0) {
          throw Interrupted(fmt::format("stopped; the same command with --resume goes on from {}",
                                        printable(file(".checkpoint").string())),
                            signal);
        }
      });

  Results results = run_experiment(experiment, executor);
  results.run = {.seconds = std::chrono::duration<double>(Clock::now() - start).count(),
                 .threads = options_.threads,
                 .ranks = ranks_->count(),
                 .resumed_samples = samples_in(resumed_),
                 .folder = (fs::current_path() / loaded_.folder).lexically_normal().string(),
                 .platform = describe_platform()};
  results.run.platform.emplace_back("reference", options_.mpfr_only ? "mpfr" : "auto");
  if (ranks_->is_leader()) {
    write_file(file(".json"), to_json(results));
    fs::remove(file(".checkpoint"));
  }
  return results;
}

} // namespace ulpgauge
