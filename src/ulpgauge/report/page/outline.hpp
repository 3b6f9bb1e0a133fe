// The report's experiments and claims, each with the anchor that links to it.
#pragma once

#include <set>
#include <span>
#include <string>
#include <vector>

#include "ulpgauge/report/page/view.hpp"
#include "ulpgauge/report/plot/plot.hpp"
#include "ulpgauge/report/report.hpp"
#include "ulpgauge/study/advice.hpp"

namespace ulpgauge::report {

/// One claim of an experiment, with all its cases.
struct Topic {
  std::string anchor;
  Cases cases;
  Catalog catalog;
};

/// One results file.
struct Chapter {
  std::string anchor;
  const ResultsFile* file = nullptr;
  std::vector<Topic> topics;

  [[nodiscard]] const Results& results() const { return file->results; }
};

std::vector<Chapter> outline_of(std::span<const ResultsFile> files, Catalog catalog);

/// The cases of one claim that share a kernel and a format, and their place in the report.
struct Candidate : Evidence {
  const Chapter* chapter = nullptr;
  const Topic* topic = nullptr;
};

/// A kernel's name, and whether it is built in: a user's kernel may have the same name.
using KernelKey = std::pair<std::string, bool>;

/// Faulty cases are left out. For each kernel the hardware's formats come first, and then the
/// others, by precision.
std::map<KernelKey, std::vector<Candidate>> candidates_in(const std::vector<Chapter>& chapters);

/// Collects each plot's SVG and CSV files.
struct PlotFiles {
  /// `safe_name` is made of anchors and slugs.
  View add(const std::string& safe_name, const Plot& plot);

  std::vector<ReportFile> files;
  std::set<std::string> names;
};

} // namespace ulpgauge::report
