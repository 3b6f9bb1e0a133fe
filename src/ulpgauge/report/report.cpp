#include "ulpgauge/report/report.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "ulpgauge/report/drift.hpp"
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
  const auto seen = std::ranges::find_if(cases, [](const Finding* f) { return f->count > 0; });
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
  const auto topic = std::ranges::find_if(
      chapter.topics, [&](const Topic& t) { return t.cases.front()->name == series.title; });
  if (topic == chapter.topics.end() || series.lines.empty()) {
    return series;
  }
  const ClaimResult& claim = *topic->cases.front();
  const auto is_shared = [&](auto field) {
    return std::ranges::all_of(topic->cases, [&](auto* c) { return c->*field == claim.*field; });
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

/// `rig` and `trajectory` draw no samples, and leave the seed at 0.
std::string seed_of(const Results& results) {
  return results.seed == 0 && results.experiment.text.empty() ? "" : std::to_string(results.seed);
}

/// The library names an experiment after its subject, which only the user's program has.
bool is_from_library(const Results& results) {
  return !results.experiment.text.empty() && results.experiment.file == results.kernel &&
         std::ranges::none_of(results.claims, [](const auto& c) { return c.setup.is_built_in; });
}

View chapter_view(const Chapter& chapter, PlotFiles& plot_files) {
  const Results& results = chapter.results();
  std::vector<Series> series = results.series;
  std::ranges::move(drift_series(results.drifts), std::back_inserter(series));
  const auto plot_view = [&](const Series& one) {
    return plot_files.add(chapter.anchor + "--" + slug(one.title),
                          series_plot(annotated(one, chapter)));
  };
  const auto topic_view = [&](const Topic& topic) { return claim_view(topic, plot_files); };
  const bool is_repeatable = !results.experiment.text.empty() && !is_from_library(results);
  return View()
      .markup("chapter", chapter.anchor)
      .text("title", results.title.empty() ? chapter.file->name : results.title)
      .text("description", results.description)
      .text("subject", subject_of(results))
      .text("seed", seed_of(results))
      .flag("library", is_from_library(results))
      .text("overrides", listed(results.experiment.overrides))
      .text("hashes", listed(results.experiment.input_files))
      .code("repeat", is_repeatable ? "ulpgauge run " + shell_word("./" + chapter.file->name) : "")
      .block("source", results.experiment.text)
      .list("plots", views_of(series, plot_view))
      .block("drift", drift_summary(results.drifts))
      .list("claims", views_of(chapter.topics, topic_view))
      .list("findings", views_of(findings_by_name(results), finding_view));
}

/// For the results that came from one build and machine.
View platform_view(const std::vector<const Chapter*>& chapters) {
  std::vector<View> facts;
  for (auto [key, value] : chapters.front()->results().run.platform) {
    std::ranges::replace(key, '_', ' ');
    facts.push_back(View().text("key", key).text("value", value));
  }
  std::string runs;
  for (const Chapter* chapter : chapters) {
    const std::string seed = seed_of(chapter->results());
    runs +=
        (runs.empty() ? "" : ", ") + chapter->file->name + (seed.empty() ? "" : " (" + seed + ")");
  }
  facts.push_back(View().text("key", "results (and seeds)").text("value", runs));
  return View().list("facts", facts);
}

} // namespace

std::vector<ReportFile> make_report(std::span<const ResultsFile> files, Catalog catalog) {
  const std::vector<Chapter> chapters = outline_of(files, catalog);
  PlotFiles plot_files;
  const auto experiment_view = [&](const Chapter& c) { return chapter_view(c, plot_files); };
  const auto platforms = group_by(chapters, [](const auto& c) { return c.results().run.platform; });
  View page;
  show_summary(page, chapters);
  page.markup("page_css", std::string(templates::page_css))
      .markup("dark_css", std::string(templates::dark_css))
      .markup("light_plot_css", plot_css(Theme::light))
      .markup("dark_plot_css", plot_css(Theme::dark))
      .list("advice", advice_views(chapters))
      .list("experiments", views_of(chapters, experiment_view))
      .list("platforms", views_of(platforms, platform_view));

  std::vector<ReportFile> report = std::move(plot_files.files);
  report.push_back({"report.md", render(templates::page_md, page, Dialect::markdown)});
  report.push_back({"index.html", render(templates::page_html, page, Dialect::html)});
  return report;
}

} // namespace ulpgauge
