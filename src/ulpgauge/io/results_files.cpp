#include "ulpgauge/io/results_files.hpp"

#include <algorithm>

#include "ulpgauge/io/files.hpp"
#include "ulpgauge/io/results_json.hpp"
#include "ulpgauge/support/error.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge {

namespace fs = std::filesystem;

Results load_results(const fs::path& file) {
  return results_from_json(read_file(file, max_results_bytes), file.string());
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
