#include "ulpgauge/report/page/outline.hpp"

#include <fmt/core.h>

#include "ulpgauge/report/escape.hpp"

namespace ulpgauge::report {
namespace {

/// A name that is safe as an anchor and as a file name, and is never given out twice.
std::string unique(std::set<std::string>& taken, const std::string& safe_name) {
  std::string name = safe_name;
  while (!taken.insert(name).second) {
    name = fmt::format("{}_{}", safe_name, taken.size()); // no slug has an underscore
  }
  return name;
}

} // namespace

std::vector<Chapter> outline_of(std::span<const ResultsFile> files, Catalog catalog) {
  std::set<std::string> names;
  std::vector<Chapter> chapters;
  for (const ResultsFile& file : files) {
    Chapter chapter{unique(names, slug(file.name.substr(0, file.name.rfind('.')))), &file};
    for (const Cases& cases : claims_by_name(file.results)) {
      chapter.topics.push_back(
          {unique(names, chapter.anchor + "--" + slug(cases.front()->name)), cases, catalog});
    }
    chapters.push_back(std::move(chapter));
  }
  return chapters;
}

std::map<KernelKey, std::vector<Candidate>> candidates_in(const std::vector<Chapter>& chapters) {
  std::map<KernelKey, std::vector<Candidate>> kernels;
  for (const Chapter& chapter : chapters) {
    for (const Topic& topic : chapter.topics) {
      Cases sound = topic.cases;
      std::erase_if(sound, [&](const auto* claim) { return is_faulty(*claim, topic.catalog); });
      for (const Cases& cases : by_subject(sound)) {
        const ClaimResult& claim = *cases.front();
        kernels[{claim.kernel, built_in_kernel(claim, topic.catalog) != nullptr}].push_back(
            {{topic.anchor, chapter.anchor == slug(claim.kernel), cases}, &chapter, &topic});
      }
    }
  }
  const auto order = [](const Candidate& candidate) {
    const Format format =
        format_of(candidate.worst()).value_or(Format::mpfr(Format::max_precision));
    return std::tuple(format.emulated, format.precision, format.emax, format.flushes);
  };
  for (auto& [kernel, candidates] : kernels) {
    std::ranges::stable_sort(candidates, {}, order);
  }
  return kernels;
}

View PlotFiles::add(const std::string& safe_name, const Plot& plot) {
  static const std::string css = plot_css(Theme::light);
  const std::string path = "plots/" + unique(names, safe_name);
  files.push_back({path + ".svg", svg_of(plot, css)});
  files.push_back({path + ".csv", plot.csv});
  return View().markup("svg", svg_of(plot)).markup("path", path).text("caption", plot.title);
}

} // namespace ulpgauge::report
