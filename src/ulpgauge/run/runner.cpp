#include "ulpgauge/run/runner.hpp"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "ulpgauge/io/files.hpp"
#include "ulpgauge/io/results_json.hpp"
#include "ulpgauge/run/parallel_executor.hpp"
#include "ulpgauge/run/platform.hpp"
#include "ulpgauge/run/progress.hpp"
#include "ulpgauge/run/stop_signals.hpp"
#include "ulpgauge/study/build_log.hpp"
#include "ulpgauge/study/certify.hpp"
#include "ulpgauge/support/error.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;

/// Batches take about half a second, so a checkpoint follows every second one.
constexpr std::chrono::milliseconds checkpoint_interval(800);
/// A large checkpoint waits this many times as long as it took to write. Otherwise a study's time
/// would grow with the square of its cases.
constexpr int work_per_checkpoint = 20;
/// How long the other ranks outlive a signal, since a launcher ends all ranks when one ends.
constexpr std::chrono::seconds time_for_leader(3);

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

void report_failures(const Experiment& experiment) {
  for (const Trial& trial : experiment.trials) {
    if (const auto failure = trial.build ? trial.build->example() : std::nullopt) {
      fmt::print(stderr, "{}: {}{}\n", place_of(experiment, trial), failure->text(),
                 trial.build->is_abandoned()
                     ? "; it failed too often to go on, so the samples left are unresolved"
                     : "");
    }
  }
}

} // namespace

Runner::Runner(LoadedExperiment loaded, std::string stem, RunOptions options, Ranks& ranks)
    : loaded_(std::move(loaded)), stem_(std::move(stem)), options_(std::move(options)),
      ranks_(&ranks) {
  for (Trial& trial : loaded_.experiment.trials) {
    if (options_.mpfr_only) {
      trial.problem.filter = nullptr;
    }
  }
  const Provenance& provenance = loaded_.experiment.provenance;
  ranks.require_same(write_checkpoint(provenance, {}),
                     fmt::format("the text of {}, its input files{}, --samples or --seed",
                                 quote(provenance.file),
                                 provenance.compiled.empty() ? "" : ", their compilers"));
  if (!options_.resume) {
    return;
  }
  if (const auto text = stored(".checkpoint"); !text) {
    finished_ = finished_results();
  } else if (!text->empty()) {
    resumed_ = at_place(printable(file(".checkpoint").string()),
                        [&] { return read_checkpoint(provenance, *text); });
    if (is_outdated(loaded_.experiment, *text)) {
      resumed_.clear();
      loaded_.experiment.trials.front().notes +=
          printable(file(".checkpoint").string()) +
          ": the release that wrote it may have misread this core, so the run starts again\n";
    }
  }
}

fs::path Runner::file(const std::string& extension) const {
  return options_.out / (stem_ + extension);
}

std::optional<std::string> Runner::stored(const std::string& extension) const {
  const bool is_here = ranks_->is_leader() && fs::exists(file(extension));
  if (ranks_->exchange(is_here ? "found" : "").front().empty()) {
    return std::nullopt;
  }
  return ranks_->exchange(is_here ? read_file(file(extension), max_results_bytes) : "").front();
}

std::optional<Results> Runner::finished_results() const {
  const std::string text = stored(".json").value_or("");
  if (text.empty()) {
    return std::nullopt;
  }
  Results results = results_from_json(text, file(".json").string());
  const Provenance& then = results.experiment;
  const Provenance& now = loaded_.experiment.provenance;
  if (then.text != now.text || then.overrides != now.overrides ||
      then.input_files != now.input_files || then.compiled != now.compiled) {
    return std::nullopt;
  }
  return results;
}

void Runner::announce() const {
  if (is_writer() && !finished_ && !fs::exists(file(".checkpoint"))) {
    write_file(file(".checkpoint"), "");
  }
}

void Runner::certify_bounds(Results& results) const {
  const fs::path folder = file(".certificates");
  for (const auto& [name, text] :
       certify(loaded_.experiment, options_.coq.value(), folder.filename(), results)) {
    prepare_folder(folder);
    write_file(folder / name, text);
  }
}

void Runner::save(const Journal& journal) const {
  const auto has_work = [](const StageRecord& stage) { return stage.jobs_done > 0; };
  if (is_writer() && std::ranges::any_of(journal, has_work)) {
    write_file(file(".checkpoint"), write_checkpoint(loaded_.experiment.provenance, journal));
  }
}

void Runner::save(const Results& results) const {
  if (!is_writer()) {
    return;
  }
  const std::string text = to_json(results);
  if (text.size() > max_results_bytes) {
    throw InputError(printable(file(".json").string()),
                     fmt::format("the results are larger than the limit of {} bytes; split the "
                                 "study into several files",
                                 max_results_bytes));
  }
  write_file(file(".json"), text);
  fs::remove(file(".checkpoint"));
}

void Runner::stop(const Journal& journal, int exit_code) const {
  std::string message = "stopped; the same command with --resume goes on from here";
  try {
    save(journal);
  } catch (const std::exception& error) {
    message = fmt::format("stopped, and the latest work is lost: {}", error.what());
  }
  if (ranks_->is_leader()) {
    static_cast<void>(std::fputs(fmt::format("ulpgauge: {}\n", message).c_str(), stderr));
  } else {
    std::this_thread::sleep_for(time_for_leader);
  }
  // The other threads are in the middle of jobs, which a resume will do again.
  std::_Exit(exit_code);
}

Results Runner::run() {
  std::set<std::string> notes;
  for (const Trial& trial : loaded_.experiment.trials) {
    if (ranks_->is_leader() && notes.insert(trial.notes).second) {
      fmt::print(stderr, "{}", trial.notes);
    }
  }
  if (finished_) {
    if (options_.coq) {
      certify_bounds(*finished_);
      save(*finished_);
    }
    return std::move(*finished_);
  }
  announce();
  const auto start = Clock::now();
  auto next_save = start + checkpoint_interval;
  ProgressLine progress(stem_, ranks_->is_leader(), resumed_);
  // Held to write a file or the progress line, so that a stop never cuts into either.
  std::mutex writing;
  bool is_written = false;

  ParallelExecutor executor(
      *ranks_, options_.threads, resumed_, [&](const Stage& stage, const StageRecord& record) {
        const std::scoped_lock lock(writing);
        progress.update(stage, record);
        if (const auto now = Clock::now(); now >= next_save) {
          save(executor.journal());
          next_save = now + std::max<Clock::duration>(checkpoint_interval,
                                                      work_per_checkpoint * (Clock::now() - now));
        }
      });
  std::optional<StopSignals> signals;
  if (options_.stops_on_signal) {
    signals.emplace([&](int exit_code) {
      const std::scoped_lock lock(writing);
      progress.erase();
      stop(is_written ? Journal() : executor.journal(), exit_code);
    });
  }

  Results results =
      run_experiment(loaded_.experiment, executor, [&](std::uint64_t step, std::uint64_t steps) {
        const std::scoped_lock lock(writing);
        progress.update(step, steps);
      });
  if (options_.coq) {
    certify_bounds(results);
  }
  results.run = {.seconds = std::chrono::duration<double>(Clock::now() - start).count(),
                 .threads = options_.threads,
                 .ranks = ranks_->count(),
                 .resumed_samples = samples_in(resumed_),
                 .folder = (fs::current_path() / loaded_.folder).lexically_normal().string(),
                 .platform = describe_platform()};
  results.run.platform.emplace_back("reference", options_.mpfr_only ? "mpfr" : "auto");
  const std::scoped_lock lock(writing);
  save(results);
  is_written = true;
  progress.erase();
  report_failures(loaded_.experiment);
  return results;
}

void refuse_stale_results(const fs::path& file) {
  const fs::path checkpoint = fs::path(file).replace_extension(".checkpoint");
  if (fs::exists(file) && fs::exists(checkpoint)) {
    throw InputError(
        printable(file.string()),
        fmt::format("these results are stale, since a later run has not finished; let "
                    "it finish, with --resume if it was stopped, or delete {} to keep them",
                    printable(checkpoint.string())));
  }
}

} // namespace ulpgauge
