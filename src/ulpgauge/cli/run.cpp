#include <algorithm>
#include <cstdio>
#include <map>

#include <fmt/core.h>

#include "build_config.hpp"
#include "ulpgauge/cli/verb.hpp"
#include "ulpgauge/io/files.hpp"
#include "ulpgauge/report/console.hpp"
#include "ulpgauge/report/junit.hpp"
#include "ulpgauge/run/parallel_executor.hpp"
#include "ulpgauge/run/runner.hpp"
#include "ulpgauge/subjects/registry.hpp"
#include "ulpgauge/support/error.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t most_threads = 1024;

/// Found from the program's own place, installed or in a build folder, so that it can be moved.
std::string shipped_experiments() {
  const fs::path bin = fs::read_symlink("/proc/self/exe").parent_path();
  for (const fs::path& folder : {bin / ULPGAUGE_EXPERIMENTS_FROM_BIN, bin / "../experiments"}) {
    if (fs::is_directory(folder)) {
      return folder.lexically_normal().string();
    }
  }
  throw InputError("--shipped", "the shipped experiments are not installed beside this program");
}

RunOptions options_of(const Arguments& arguments, const Ranks& ranks) {
  const std::uint64_t threads = arguments.count("--threads").value_or(default_threads(ranks));
  if (threads == 0 || threads > most_threads) {
    throw InputError("--threads", fmt::format("must be from 1 to {}", most_threads));
  }
  const std::string reference = arguments.text("--reference");
  if (arguments.has("--reference") && reference != "auto" && reference != "mpfr") {
    throw InputError("--reference", unknown_name("reference", reference, {"auto", "mpfr"}));
  }
  return {arguments.has("--out") ? arguments.text("--out") : "results",
          static_cast<unsigned>(threads), arguments.has("--resume"), reference == "mpfr"};
}

std::vector<fs::path> files_of(const Arguments& arguments, const fs::path& out) {
  std::vector<std::string> paths = arguments.list("FILE");
  if (arguments.has("--shipped")) {
    paths.push_back(shipped_experiments());
  }
  if (paths.empty()) {
    throw InputError("name an experiment file or a folder of them, or pass --shipped");
  }
  std::vector<fs::path> files;
  std::map<fs::path, fs::path> by_target;
  for (const fs::path& file : experiment_files(paths)) {
    const fs::path target = out / (file.stem().string() + ".json");
    std::error_code missing;
    if (fs::equivalent(file, target, missing)) {
      throw InputError(printable(file.string()),
                       "repeating these results here would replace them; pass another --out");
    }
    const auto [first, is_new] = by_target.emplace(target, file);
    if (is_new) {
      files.push_back(file);
    } else if (!fs::equivalent(file, first->second, missing)) {
      throw InputError(printable(file.string()),
                       fmt::format("{} has the same name, and both would write {}",
                                   printable(first->second.string()), printable(target.string())));
    }
  }
  return files;
}

std::vector<Runner> prepare(const Arguments& arguments, Ranks& ranks) {
  const RunOptions options = options_of(arguments, ranks);
  Fields overrides;
  for (const std::string key : {"samples", "seed"}) {
    if (const auto value = arguments.count("--" + key)) {
      overrides.emplace_back(key, std::to_string(*value));
    }
  }
  std::vector<Runner> runners;
  for (const fs::path& file : files_of(arguments, options.out)) {
    runners.emplace_back(load_experiment(file, overrides, read_named_problem), file.stem().string(),
                         options, ranks);
  }
  catch_stop_signals();
  if (ranks.is_leader()) {
    prepare_folder(options.out);
    if (arguments.has("--junit")) {
      prepare_folder(fs::absolute(arguments.text("--junit")).parent_path());
    }
  }
  return runners;
}

int run(const Arguments& arguments) {
  const std::unique_ptr<Ranks> ranks = join_ranks();
  std::vector<Runner> runners = prepare(arguments, *ranks);

  std::vector<Results> all;
  Outcome outcome = Outcome::as_expected;
  try {
    for (Runner& runner : runners) {
      all.push_back(runner.run());
      outcome = std::max(outcome, outcome_of(all.back()));
      if (ranks->is_leader()) {
        fmt::print("{}{}", all.size() > 1 ? "\n" : "", verdict_table(all.back()));
        static_cast<void>(std::fflush(stdout));
      }
    }
  } catch (const Interrupted& stop) {
    if (ranks->is_leader()) {
      fmt::print(stderr, "ulpgauge: {}\n", stop.what());
    }
    return ranks->is_leader() ? killed_by_signal + stop.signal : 0;
  }
  // A launcher ends every rank as soon as one exits with another code than 0.
  if (!ranks->is_leader()) {
    return 0;
  }
  if (arguments.has("--junit")) {
    write_file(arguments.text("--junit"), junit_xml(all));
  }
  return exit_code(outcome);
}

} // namespace

Verb run_verb() {
  using enum Parameter::Kind;
  return {"run",
          "Run experiments, print their verdicts and write their results",
          {{one_or_more, "FILE", "An experiment, a folder of them, or a results file to repeat"},
           {flag, "--shipped", "Run the experiments that come with ulpgauge"},
           {option, "--out", "The folder for results and checkpoints (default: results)"},
           {option, "--samples", "Override the number of samples"},
           {option, "--seed", "Override the seed"},
           {option, "--threads", "Threads for each process (default: all cores)"},
           {option, "--reference", "auto, or mpfr to turn the vector tier off"},
           {flag, "--resume", "Go on from the checkpoints, and keep finished results"},
           {option, "--junit", "Also write the verdicts to this file as JUnit XML"}},
          run};
}

} // namespace ulpgauge::cli
