// The report's kinds of plot, each with its data.
#pragma once

#include <cstdint>
#include <string>

#include "ulpgauge/study/cases.hpp"

namespace ulpgauge::report {

struct Plot {
  /// Plain text.
  std::string title;
  /// SVG elements, for a picture of this height.
  std::string body;
  double height = 0;
  /// Every figure, exactly as the results hold it.
  std::string csv;
};

/// A row for each case: typical error, worst witness, proved bound and claimed tolerance.
Plot bracket_plot(const Cases& cases);
Plot histogram_plot(const ClaimResult& claim);
/// The error along one input, in front of the conditioning. The claim must have an explanation.
Plot profile_plot(const ClaimResult& claim);
Plot series_plot(const Series& series);

enum class Theme : std::uint8_t { light, dark };

/// The CSS of every plot. It has no CSS variables, which many SVG converters do not support.
std::string plot_css(Theme theme);

/// A whole file if it is given `css`, and otherwise an element for a page that has the CSS.
std::string svg_of(const Plot& plot, const std::string& css = "");

} // namespace ulpgauge::report
