#include "ulpgauge/report/page/outline.hpp"

#include <fmt/core.h>

#include "ulpgauge/report/escape.hpp"
#include "ulpgauge/report/numbers.hpp"
#include "ulpgauge/report/wording.hpp"

namespace ulpgauge::report {

std::string Names::unique(const std::string& safe_name) {
  std::string name = safe_name;
  while (!taken_.insert(name).second) {
    name = fmt::format("{}_{}", safe_name, taken_.size()); // no slug has an underscore
  }
  return name;
}

std::vector<Chapter> outline_of(std::span<const ResultsFile> files, Catalog catalog) {
  Names names;
  std::vector<Chapter> chapters;
  for (const ResultsFile& file : files) {
    Chapter chapter{names.unique(slug(file.name.substr(0, file.name.rfind('.')))), &file};
    for (const Cases& cases : claims_by_name(file.results)) {
      chapter.topics.push_back(
          {names.unique(chapter.anchor + "--" + slug(cases.front()->name)), cases, catalog});
    }
    chapters.push_back(std::move(chapter));
  }
  return chapters;
}

View PlotFiles::add(const std::string& safe_name, const Plot& plot) {
  const std::string path = "plots/" + names_.unique(safe_name);
  files_.push_back({path + ".svg", standalone_svg(plot)});
  files_.push_back({path + ".csv", plot.csv});
  return View().markup("svg", inline_svg(plot)).markup("path", path).text("caption", plot.title);
}

View& show_verdict(View& view, const Cases& cases) {
  const ClaimResult& leading = leading_case(cases);
  const bool is_mixed =
      group_by(cases, [](const auto* claim) { return claim->verdict; }).size() > 1;
  const bool lacks_proof = is_mixed && leading.verdict == Verdict::proved;
  return view.text("verdict", verdict_counts(cases))
      .text("remark", remark_on(leading))
      .markup("tone", std::string(name_of(lacks_proof ? Verdict::held : leading.verdict)));
}

View& show_figures(View& view, const Cases& cases) {
  const ClaimResult& worst = worst_case(cases);
  const std::optional<DoubleInterval> typical = typical_error(worst);
  const std::optional<double> bound = common_bound(cases);
  return view.text("typical", typical ? enclosure(*typical) : "–")
      .text("worst", worst.worst ? enclosure(worst.worst->error, worst.ulps) : "–")
      .text("bound", bound ? rounded_up(*bound, worst.ulps) : "–")
      .text("limit", worst.ulps ? exactly(*worst.ulps) : "–");
}

} // namespace ulpgauge::report
