#include "ulpgauge/run/publish.hpp"

#include "ulpgauge/io/files.hpp"
#include "ulpgauge/io/results_files.hpp"
#include "ulpgauge/report/report.hpp"

namespace ulpgauge {

std::filesystem::path publish_report(const std::filesystem::path& folder, Catalog catalog) {
  std::vector<ResultsFile> files;
  for (const std::filesystem::path& path : results_files_in(folder)) {
    files.push_back({path.filename().string(), load_results(path)});
  }
  const std::vector<ReportFile> report = make_report(files, catalog);
  prepare_folder(folder / "plots");
  for (const ReportFile& file : report) {
    write_file(folder / file.path, file.content);
  }
  return folder / "index.html";
}

} // namespace ulpgauge
