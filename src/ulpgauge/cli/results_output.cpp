#include "ulpgauge/cli/results_output.hpp"

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <set>

#include "ulpgauge/io/files.hpp"
#include "ulpgauge/io/results_json.hpp"
#include "ulpgauge/run/platform.hpp"
#include "ulpgauge/support/error.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge::cli {

namespace fs = std::filesystem;

void prepare_outputs(const std::vector<OutputFile>& outputs, const std::vector<fs::path>& inputs) {
  // Links are followed, as in `write_file`. A path that cannot be resolved gives an empty one.
  const auto resolved = [](const fs::path& path) {
    std::error_code unresolved;
    return fs::weakly_canonical(fs::current_path() / path, unresolved);
  };
  std::set<fs::path> taken;
  for (const fs::path& input : inputs) {
    taken.insert(resolved(input == "-" ? "/dev/stdin" : input));
  }
  taken.erase(fs::path());
  std::set<fs::path> folders;
  for (const auto& [option, path] : outputs) {
    std::error_code missing;
    if (fs::is_other(path, missing)) {
      continue; // A pipe or a device holds nothing to replace.
    }
    if (!path.has_filename() || fs::is_directory(path, missing)) {
      throw InputError(printable(path.string()), "this is a folder; pass another " + option);
    }
    if (const fs::path target = resolved(path); !target.empty() && !taken.insert(target).second) {
      throw InputError(printable(path.string()),
                       "writing here would replace a file of this command; pass another " + option);
    }
    folders.insert(path.has_parent_path() ? path.parent_path() : ".");
  }
  std::ranges::for_each(folders, prepare_folder);
}

void print_and_go_on(std::string_view text) {
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  const bool has_failed =
      std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0;
  if (has_failed && errno == EPIPE) {
    std::clearerr(stdout);
  }
}

Parameter ResultsOutput::parameter() {
  return {Parameter::Kind::option, "--out", "Also write results in this folder, for `report`"};
}

ResultsOutput::ResultsOutput(const Arguments& arguments, const fs::path& source,
                             const std::vector<fs::path>& keep) {
  if (arguments.has("--out")) {
    file_ = fs::path(arguments.text("--out")) / (source.stem().string() + ".json");
    prepare_folder(arguments.text("--out"));
    prepare_outputs({{"--out", file_}}, keep);
  }
}

void ResultsOutput::write(Results results) const {
  if (!file_.empty()) {
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start_;
    results.run = {.seconds = taken.count(),
                   .folder = fs::current_path().string(),
                   .platform = describe_platform()};
    write_file(file_, to_json(results));
  }
}

std::string options_as_typed(const Arguments& arguments, const std::vector<std::string>& names) {
  std::string text;
  for (const std::string& name : names) {
    text += arguments.has(name) ? ' ' + shell_word(name + '=' + arguments.text(name)) : "";
  }
  return text;
}

} // namespace ulpgauge::cli
