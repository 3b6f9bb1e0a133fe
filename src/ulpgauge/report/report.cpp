#include "ulpgauge/report/report.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "ulpgauge/report/escape.hpp"
#include "ulpgauge/report/numbers.hpp"
#include "ulpgauge/report/page/sections.hpp"
#include "ulpgauge/report/templates/templates.hpp"
#include "ulpgauge/report/wording.hpp"
#include "ulpgauge/study/series_lines.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge {
namespace {

using namespace report;

constexpr std::size_t most_example_inputs = 40;

View finding_view(const FindingCases& cases) {
  const auto seen =
      std::find_if(cases.begin(), cases.end(), [](const Finding* f) { return f->count > 0; });
  const bool has_example = seen != cases.end() && (*seen)->example.size() <= most_example_inputs;
  return View()
      .text("name", cases.front()->name)
      .text("note", cases.front()->note)
      .code("condition", cases.front()->condition)
      .text("count", finding_count(cases))
      .text("case", has_example ? listed((*seen)->vary) : "")
      .block("example", has_example ? listed((*seen)->example) : "");
}

/// Adds to a claim's plot its base, in the axis label, and its limit, as a line. A median is known
/// only to within a histogram bin, so its upper end is capped at the worst error.
Series annotated(Series series, const Chapter& chapter) {
  const auto topic =
      std::find_if(chapter.topics.begin(), chapter.topics.end(),
                   [&](const Topic& t) { return t.cases.front()->name == series.title; });
  if (topic == chapter.topics.end() || series.lines.empty()) {
    return series;
  }
  const ClaimResult& claim = *topic->cases.front();
  const auto is_shared = [&](auto field) {
    return std::all_of(topic->cases.begin(), topic->cases.end(),
                       [&](const ClaimResult* each) { return each->*field == claim.*field; });
  };
  if (is_shared(&ClaimResult::base)) {
    series.y_label = (claim.vary.size() > 1 ? "worst error in " : "error in ") + measure_of(claim);
  }
  const std::vector<Series::Point> first = series.lines.front().points;
  if (claim.vary.size() > 1 && claim.ulps && is_shared(&ClaimResult::ulps)) {
    series.lines.push_back({series_lines::tolerance, first});
    for (Series::Point& point : series.lines.back().points) {
      point.y = {*claim.ulps, *claim.ulps};
    }
  }
  for (Series::Line& line : series.lines) {
    for (std::size_t k = 0; line.name == series_lines::median &&
                            line.points.size() == first.size() && k < first.size();
         ++k) {
      line.points[k].y.hi = std::min(line.points[k].y.hi, first[k].y.hi);
    }
  }
  return series;
}

View chapter_view(const Chapter& chapter, PlotFiles& plot_files) {
  const Results& results = chapter.results();
  std::vector<View> plots;
  plots.reserve(results.series.size());
  for (const Series& series : results.series) {
    plots.push_back(plot_files.add(chapter.anchor + "--" + slug(series.title),
                                   series_plot(annotated(series, chapter))));
  }
  std::vector<View> claims;
  claims.reserve(chapter.topics.size());
  for (const Topic& topic : chapter.topics) {
    claims.push_back(claim_view(topic, plot_files));
  }
  std::vector<View> findings;
  for (const FindingCases& cases : findings_by_name(results)) {
    findings.push_back(finding_view(cases));
  }
  const bool is_repeatable = !results.experiment.text.empty();
  return View()
      .markup("chapter", chapter.anchor)
      .text("title", results.title.empty() ? chapter.file->name : results.title)
      .text("description", results.description)
      .text("subject", subject_of(results))
      .text("seed", std::to_string(results.seed))
      .text("overrides", listed(results.experiment.overrides))
      .text("hashes", listed(results.experiment.input_files))
      .code("repeat", is_repeatable ? "ulpgauge run " + shell_word("./" + chapter.file->name) : "")
      .block("source", results.experiment.text)
      .list("plots", std::move(plots))
      .list("claims", std::move(claims))
      .list("findings", std::move(findings));
}

/// One for each build and machine that the results came from.
std::vector<View> platform_views(const std::vector<Chapter>& chapters) {
  std::vector<View> views;
  for (const auto& group :
       group_by(chapters, [](const Chapter& c) { return c.results().run.platform; })) {
    std::vector<View> facts;
    for (auto [key, value] : group.front()->results().run.platform) {
      std::replace(key.begin(), key.end(), '_', ' ');
      facts.push_back(View().text("key", key).text("value", value));
    }
    std::vector<std::string> runs;
    runs.reserve(group.size());
    for (const Chapter* chapter : group) {
      runs.push_back(fmt::format("{} ({})", chapter->file->name, chapter->results().seed));
    }
    facts.push_back(View().text("key", "results (and seeds)").text("value", join(runs, ", ")));
    views.push_back(View().list("facts", facts));
  }
  return views;
}

} // namespace

std::vector<ReportFile> make_report(std::span<const ResultsFile> files, Catalog catalog) {
  const std::vector<Chapter> chapters = outline_of(files, catalog);
  PlotFiles plot_files;
  std::vector<View> experiments;
  experiments.reserve(chapters.size());
  for (const Chapter& chapter : chapters) {
    experiments.push_back(chapter_view(chapter, plot_files));
  }
  View page;
  show_summary(page, chapters);
  page.markup("page_css", std::string(templates::page_css))
      .markup("dark_css", std::string(templates::dark_css))
      .markup("light_plot_css", plot_css(Theme::light))
      .markup("dark_plot_css", plot_css(Theme::dark))
      .list("brackets", bracket_views(chapters))
      .list("statements", statement_views(chapters))
      .list("advice", advice_views(chapters))
      .list("experiments", std::move(experiments))
      .list("platforms", platform_views(chapters));

  std::vector<ReportFile> report = plot_files.take_files();
  report.push_back({"report.md", render(templates::page_md, page, Dialect::markdown)});
  report.push_back({"index.html", render(templates::page_html, page, Dialect::html)});
  return report;
}

} // namespace ulpgauge
