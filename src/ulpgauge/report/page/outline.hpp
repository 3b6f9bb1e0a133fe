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

/// Gives out names that are safe as anchors and as file names, and never the same one twice.
class Names {
public:
  std::string unique(const std::string& safe_name);

private:
  std::set<std::string> taken_;
};

std::vector<Chapter> outline_of(std::span<const ResultsFile> files, Catalog catalog);

/// Collects each plot's SVG and CSV files.
class PlotFiles {
public:
  /// `safe_name` is made of anchors and slugs.
  View add(const std::string& safe_name, const Plot& plot);
  std::vector<ReportFile> take_files() { return std::move(files_); }

private:
  Names names_;
  std::vector<ReportFile> files_;
};

/// Sets `verdict`, in words, and `tone`, the verdict that styles it.
View& show_verdict(View& view, const Cases& cases);

/// Sets `typical`, `worst`, `bound` and `limit`, for the worst case. The bound covers them all.
View& show_figures(View& view, const Cases& cases);

} // namespace ulpgauge::report
