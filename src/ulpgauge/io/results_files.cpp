#include "ulpgauge/io/results_files.hpp"

#include <algorithm>
#include <map>

#include "ulpgauge/io/experiment/readers.hpp"
#include "ulpgauge/io/experiment/vary.hpp"
#include "ulpgauge/io/files.hpp"
#include "ulpgauge/io/results_json.hpp"
#include "ulpgauge/support/error.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge {
namespace {

namespace fs = std::filesystem;

void read_setups(const std::string& text, std::vector<ClaimResult>& claims) {
  const Setting file = Setting::parse(text, "");
  const std::optional<Setting> inputs = file.find("inputs");
  const std::string written = inputs ? join(inputs->entries_as_written(text), "; ") : "";
  std::map<Fields, Setting> cases;
  for (const Case& each : cases_of(file)) {
    cases.emplace(each.vary, each.root);
  }
  for (ClaimResult& claim : claims) {
    const auto own = cases.find(claim.vary);
    claim.setup = {.may_have_fault = own == cases.end() || read_fault(own->second),
                   .is_built_in =
                       own != cases.end() && own->second.text_or("kernel") == claim.kernel,
                   .inputs = written};
  }
}

} // namespace

Results load_results(const fs::path& file) {
  Results results = results_from_json(read_file(file, max_results_bytes), file.string());
  try {
    if (!results.experiment.text.empty()) {
      read_setups(results.experiment.text, results.claims);
    }
  } catch (const InputError&) {
    // The results can still be shown, but nothing is known of their subject.
    for (ClaimResult& claim : results.claims) {
      claim.setup = {.may_have_fault = true, .is_built_in = false};
    }
  }
  return results;
}

std::vector<fs::path> results_files_in(const fs::path& folder) {
  std::error_code error;
  const fs::directory_iterator entries(folder, error);
  if (error) {
    throw InputError(printable(folder.string()), "cannot read this folder: " + error.message());
  }
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : entries) {
    const fs::path& path = entry.path();
    // A broken link is kept, so that reading it fails aloud. A pipe would block.
    if (path.extension() == ".json" && !path.filename().string().starts_with('.') &&
        !entry.is_directory(error) && !entry.is_other(error)) {
      files.push_back(path);
    }
  }
  if (files.empty()) {
    throw InputError(printable(folder.string()),
                     "no results (*.json) here; `ulpgauge run FILE.toml --out DIR` writes them");
  }
  std::sort(files.begin(), files.end());
  return files;
}

} // namespace ulpgauge
