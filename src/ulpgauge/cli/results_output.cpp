#include "ulpgauge/cli/results_output.hpp"

#include "ulpgauge/io/files.hpp"
#include "ulpgauge/io/results_json.hpp"
#include "ulpgauge/run/platform.hpp"
#include "ulpgauge/support/error.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge::cli {

namespace fs = std::filesystem;

Parameter ResultsOutput::parameter() {
  return {Parameter::Kind::option, "--out", "Also write results in this folder, for `report`"};
}

ResultsOutput::ResultsOutput(const Arguments& arguments, const fs::path& source,
                             const std::vector<fs::path>& keep) {
  if (!arguments.has("--out")) {
    return;
  }
  prepare_folder(arguments.text("--out"));
  file_ = fs::path(arguments.text("--out")) / (source.stem().string() + ".json");
  const fs::path target = fs::weakly_canonical(file_);
  if (fs::is_directory(target)) {
    throw InputError(printable(file_.string()), "this is a folder; pass another --out");
  }
  for (const fs::path& path : keep) {
    std::error_code unresolved;
    const fs::path whole = path == "-" ? "/dev/stdin" : fs::current_path() / path;
    if (fs::weakly_canonical(whole, unresolved) == target) {
      throw InputError(printable(file_.string()),
                       "the results would replace a file of this command; pass another --out");
    }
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
