#include "ulpgauge/io/experiment/load.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "ulpgauge/io/experiment/drift.hpp"
#include "ulpgauge/io/experiment/proof_options.hpp"
#include "ulpgauge/io/experiment/vary.hpp"
#include "ulpgauge/io/files.hpp"
#include "ulpgauge/io/results_files.hpp"
#include "ulpgauge/model/iteration.hpp"
#include "ulpgauge/support/error.hpp"
#include "ulpgauge/support/sha256.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t largest_input = std::size_t{1} << 31U;
constexpr std::uint64_t default_samples = 100'000;
constexpr std::uint64_t default_steps = 1'000'000;

bool holds_results(const fs::path& path) { return path.extension() == ".json"; }

/// A sample of an iteration costs all its steps, and a single start needs only one.
std::uint64_t usual_samples(const Problem& problem) {
  const Iteration* const iteration = problem.kernel.subject.as_iteration();
  if (iteration == nullptr) {
    return default_samples;
  }
  return problem.domain.coordinates.empty()
             ? 1
             : std::clamp<std::uint64_t>(default_steps / iteration->count, 1, default_samples);
}

void read_effort(const Setting& root, Trial& trial) {
  if (const auto seed = root.find("seed")) {
    trial.seed = seed->count();
  }
  if (const auto search = root.find("search")) {
    trial.search_evaluations = search->at("evaluations").count();
  }
  if (const auto samples = root.find("samples")) {
    trial.samples = samples->count();
    if (trial.samples == 0 && trial.search_evaluations == 0) {
      samples->refuse("samples must be at least 1, unless there is a [search]");
    }
  } else if (trial.samples == 0) {
    const auto& table = trial.problem.domain.table;
    trial.samples = table ? table->size() : usual_samples(trial.problem);
  }
}

void inject_fault(const Setting& root, Trial& trial) {
  if (const std::optional<InjectedFault> fault = read_fault(root)) {
    Kernel& kernel = trial.problem.kernel;
    kernel = at_place(root.at("fault").place(), [&] { return with_fault(kernel, *fault); });
    // The other verbs would replay a witness on the subject without its fault.
    trial.replay = trial.replay.verb == Replay::Verb::run ? trial.replay : Replay();
  }
}

void apply_overrides(const Setting& root, const Fields& overrides) {
  for (const auto& [key, value] : overrides) {
    if ((key != "samples" && key != "seed") || value.empty() ||
        value.find_first_not_of("0123456789") != std::string::npos) {
      throw InputError(fmt::format("{} = {} is not an override", quote(key), quote(value)));
    }
    root.set(key, Setting::parse(fmt::format("value = '{}'", value), "--" + key).at("value"));
  }
}

Fields hash_input_files(const Experiment& experiment, const fs::path& folder) {
  Fields hashes;
  for (const Trial& trial : experiment.trials) {
    for (const std::string& name : trial.input_files) {
      if (std::none_of(hashes.begin(), hashes.end(),
                       [&](const auto& h) { return h.first == name; })) {
        hashes.emplace_back(name, sha256(read_file(folder / name, largest_input)));
      }
    }
  }
  return hashes;
}

/// The first of the results' own folder, the working folder and the original one that has every
/// input file as it was.
fs::path find_input_folder(const fs::path& path, const Results& results) {
  std::string complaint;
  for (const fs::path& folder : {path.parent_path(), fs::path("."), fs::path(results.run.folder)}) {
    const Fields& files = results.experiment.input_files;
    const auto changed = std::find_if(files.begin(), files.end(), [&](const auto& file) {
      return !fs::is_regular_file(folder / file.first) ||
             sha256(read_file(folder / file.first, largest_input)) != file.second;
    });
    if (changed == files.end()) {
      return folder;
    }
    complaint = fmt::format("the input file {} is missing, or has changed since these results were "
                            "made; put the original beside them",
                            quote(changed->first));
  }
  throw InputError(printable(path.string()), complaint);
}

LoadedExperiment repeat(const fs::path& path, const Fields& overrides,
                        const ProblemReader& read_problem) {
  const Results results = load_results(path);
  Provenance provenance = results.experiment;
  if (provenance.text.empty()) {
    throw InputError(printable(path.string()), "these results hold no experiment to repeat");
  }
  for (const auto& given : overrides) {
    std::erase_if(provenance.overrides, [&](const auto& old) { return old.first == given.first; });
    provenance.overrides.push_back(given);
  }
  std::sort(provenance.overrides.begin(), provenance.overrides.end());
  const fs::path folder = find_input_folder(path, results);
  Experiment experiment = read_experiment(provenance, path, folder, read_problem);
  if (experiment.provenance.input_files != provenance.input_files) {
    throw InputError(printable(path.string()), "the experiment now reads other input files");
  }
  if (experiment.provenance.compiled != provenance.compiled) {
    experiment.trials.front().notes +=
        printable(path.string()) + ": a compiler, or what it makes of the source, is not as it was "
                                   "for these results, so they may differ\n";
  }
  return {std::move(experiment), folder};
}

} // namespace

Format read_format(const CaseSource& source, const Format& fallback) {
  const auto format = source.root.find("format");
  return format ? format->parsed(Format::parse) : fallback;
}

RoleChoices read_roles(const Setting& root) {
  RoleChoices choices;
  if (const auto roles = root.find("roles")) {
    for (const Setting& role : roles->entries()) {
      choices.emplace_back(role.key(), role.text());
    }
  }
  return choices;
}

std::optional<InjectedFault> read_fault(const Setting& root) {
  const std::optional<Setting> setting = root.find("fault");
  if (!setting) {
    return std::nullopt;
  }
  const bool is_table = setting->kind() == Setting::Kind::table;
  // After "none", they are in the order of InjectedFault::Kind.
  const std::vector<std::string> kinds{"none", "relative",  "offset",       "negated",
                                       "zero", "misplaced", "flipped_sign", "dropped_term"};
  const std::size_t kind = (is_table ? setting->at("kind") : *setting).choice("fault", kinds);
  if (kind == 0) {
    return std::nullopt;
  }
  InjectedFault fault{static_cast<InjectedFault::Kind>(kind - 1)};
  if (fault.has_size()) {
    if (!is_table) {
      setting->refuse("this fault needs a size, as in fault = { kind = \"" + setting->text() +
                      "\", size = 1e-6 }");
    }
    fault.size = setting->at("size").number();
  }
  if (const auto site = is_table && fault.has_site() ? setting->find("site") : std::nullopt) {
    fault.site = site->count();
  }
  return fault;
}

Experiment read_experiment(Provenance provenance, const fs::path& path, const fs::path& folder,
                           const ProblemReader& read_problem) {
  Experiment experiment;
  provenance.compiled.clear();
  const fs::path label = holds_results(path) ? path / "experiment" : path;
  std::set<std::string> lacks;
  for (const Case& each : cases_of(Setting::parse(provenance.text, label.string()))) {
    const Setting& root = each.root;
    apply_overrides(root, provenance.overrides);
    experiment.title = root.text_or("title", fs::path(provenance.file).stem().string());
    experiment.description = root.text_or("description");
    static_cast<void>(root.find("vary"));

    Trial& trial = experiment.trials.emplace_back(Trial{.vary = each.vary});
    try {
      read_problem({root, folder, path}, trial);
    } catch (const SkippedExperiment& lack) {
      lacks.insert(lack.what());
      experiment.trials.pop_back();
      continue;
    }
    inject_fault(root, trial);
    read_effort(root, trial);
    trial.problem.proof_options = read_proof_options(root);
    read_claims(root, trial);
    trial.drifts = read_drifts(root, trial.problem.kernel);
    experiment.statements = read_statements(root, trial);
    for (const auto& field : trial.compiled) {
      add_distinct(provenance.compiled, field);
    }
    root.refuse_unknown_keys();
    if (trial.claims.empty() && trial.drifts.empty()) {
      root.refuse("there is nothing to run: add a [[claim]] or a [[finding]]");
    }
  }
  const std::string missing = join({lacks.begin(), lacks.end()}, "; ");
  if (experiment.trials.empty()) {
    throw SkippedExperiment(missing);
  }
  if (!lacks.empty()) {
    experiment.trials.front().notes +=
        fmt::format("{}: some cases are skipped: {}\n", printable(path.string()), missing);
  }
  provenance.input_files = hash_input_files(experiment, folder);
  experiment.provenance = std::move(provenance);
  return experiment;
}

LoadedExperiment load_experiment(const fs::path& path, const Fields& overrides,
                                 const ProblemReader& read_problem) {
  if (holds_results(path)) {
    return repeat(path, overrides, read_problem);
  }
  const Provenance provenance{path.filename().string(), read_file(path, largest_experiment),
                              overrides};
  return {read_experiment(provenance, path, path.parent_path(), read_problem), path.parent_path()};
}

std::vector<fs::path> experiment_files(std::span<const std::string> paths) {
  std::vector<fs::path> files;
  for (const std::string& path : paths) {
    if (!fs::is_directory(path)) {
      files.emplace_back(path);
      continue;
    }
    const auto first = std::ssize(files);
    for (auto entry = fs::recursive_directory_iterator(path); entry != fs::end(entry); ++entry) {
      if (entry->path().filename() == "long") {
        entry.disable_recursion_pending();
      } else if (entry->is_regular_file() && entry->path().extension() == ".toml") {
        files.push_back(entry->path());
      }
    }
    if (std::ssize(files) == first) {
      throw InputError(printable(path), "there is no .toml file in this folder");
    }
    std::sort(files.begin() + first, files.end());
  }
  return files;
}

} // namespace ulpgauge
