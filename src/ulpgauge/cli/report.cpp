#include "ulpgauge/report/report.hpp"

#include <fmt/core.h>

#include "ulpgauge/cli/verb.hpp"
#include "ulpgauge/io/files.hpp"
#include "ulpgauge/io/results_files.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge::cli {
namespace {

int write_report(const Arguments& arguments) {
  const std::filesystem::path folder = arguments.text("DIR");
  std::vector<ResultsFile> files;
  for (const std::filesystem::path& path : results_files_in(folder)) {
    files.push_back({path.filename().string(), load_results(path)});
  }
  const std::vector<ReportFile> report = make_report(files);
  prepare_folder(folder / "plots");
  for (const ReportFile& file : report) {
    write_file(folder / file.path, file.content);
  }
  fmt::print("{}\n", printable((folder / "index.html").string()));
  return 0;
}

} // namespace

Verb report_verb() {
  return {"report",
          "Write index.html, report.md and plots from a folder of results",
          {{Parameter::Kind::required, "DIR", "The folder that `run --out` wrote"}},
          write_report};
}

} // namespace ulpgauge::cli
