#include <algorithm>
#include <map>

#include "ulpgauge/number/numeral.hpp"
#include "ulpgauge/study/experiment.hpp"
#include "ulpgauge/study/series_lines.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge {
namespace {

struct Plots {
  std::vector<Series> series;
  /// Where each plot, line and point is among its fellows, by the names that lead to it.
  std::map<std::vector<std::string>, std::size_t> places;

  template <class Item>
  Item& find_or_add(std::vector<Item>& items, std::string Item::*name,
                    const std::vector<std::string>& path) {
    const auto [place, is_new] = places.try_emplace(path, items.size());
    if (is_new) {
      items.emplace_back().*name = path.back();
    }
    return items[place->second];
  }
};

/// Gathers one value of one case into the plot of its claim or finding.
void add_point(Plots& plots, const std::string& title, const Fields& vary,
               const std::string& y_label, const std::string& quantity, const DoubleInterval& y) {
  if (vary.empty()) {
    return;
  }
  Series& series = plots.find_or_add(plots.series, &Series::title, {title});
  series.x_label = vary.back().first;
  series.y_label = y_label;
  std::vector<std::string> others;
  for (const auto& [key, value] : std::span(vary).first(vary.size() - 1)) {
    others.push_back(parse_number(value, Format::binary64()) ? key + " " + value : value);
  }
  const std::string name = others.empty() ? quantity : join(others, ", ");
  Series::Line& line = plots.find_or_add(series.lines, &Series::Line::name, {title, name});
  plots.find_or_add(line.points, &Series::Point::label, {title, name, vary.back().second}).y = y;
}

/// Numbers stand at their values, and names in the order that they came.
void place_points(Series& series) {
  std::vector<Series::Point*> points;
  std::map<std::string, std::size_t> labels;
  for (Series::Line& line : series.lines) {
    for (Series::Point& point : line.points) {
      points.push_back(&point);
      labels.try_emplace(point.label, labels.size());
    }
  }
  const bool is_numeric = std::ranges::all_of(labels, [](const auto& label) {
    const auto value = parse_number(label.first, Format::binary64());
    return value && value->is_finite();
  });
  DoubleInterval extent{infinity, 0};
  for (Series::Point* point : points) {
    if (is_numeric) {
      point->x = parse_number(std::exchange(point->label, {}), Format::binary64())->to_double();
    } else {
      point->x = static_cast<double>(labels.at(point->label));
    }
    extent = {std::min(extent.lo, point->x), std::max(extent.hi, point->x)};
  }
  series.log_x = extent.lo > 0 && extent.hi >= 30 * extent.lo;
}

} // namespace

std::vector<Series> series_of(const Results& results) {
  Plots plots;
  for (const ClaimResult& claim : results.claims) {
    // With several keys there is a line for each setting of the others, and no room for more.
    const bool is_alone = claim.vary.size() == 1;
    const std::string y_label = (is_alone ? "error (" : "worst error (") + claim.unit + ")";
    const auto add = [&](const std::string& quantity, const DoubleInterval& y) {
      add_point(plots, claim.name, claim.vary, y_label, quantity, y);
    };
    if (claim.worst) {
      add("worst", claim.worst->error);
    }
    if (is_alone && !claim.quantiles.empty()) {
      add(series_lines::median, claim.quantiles.front().error);
    }
    if (is_alone && claim.proved_ulps) {
      add(series_lines::proved_bound, {*claim.proved_ulps, *claim.proved_ulps});
    }
    if (claim.ulps && !claim.vary.empty()) {
      add_point(plots, claim.name, {claim.vary.back()}, y_label, series_lines::tolerance,
                {*claim.ulps, *claim.ulps});
    }
  }
  for (const Finding& finding : results.findings) {
    add_point(plots, finding.name, finding.vary, "samples", "count",
              {static_cast<double>(finding.count),
               static_cast<double>(finding.count + finding.undecided)});
  }
  std::ranges::for_each(plots.series, place_points);
  return plots.series;
}

} // namespace ulpgauge
