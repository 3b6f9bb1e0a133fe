// The SVG elements that the plots need. Colours and dashes are classes of templates/plot.css.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "ulpgauge/report/plot/axis.hpp"

namespace ulpgauge::report {

enum class Marker : std::uint8_t { circle, diamond, square, triangle, cross, wedge, bar, none };

/// `start`, `middle` and `end` are SVG's text anchors. A heading is bold.
enum class TextStyle : std::uint8_t { start, middle, end, heading };

/// How a line and its markers are drawn. No two styles in a plot differ in colour alone.
struct LineStyle {
  /// A class, "c0" to "c5", or "ink".
  std::string colour;
  Marker marker = Marker::none;
  /// A class, "d0" (solid) to "d4"; empty for no line.
  std::string dash;
  bool hollow = false;
};

struct LegendEntry {
  LineStyle style;
  std::string name;
};

struct Pixel {
  double x = 0;
  double y = 0;
};

/// Text and legends are stacked from the top; `cursor` is where the next would go.
class Canvas {
public:
  /// Narrow, so that its text can still be read when it is shrunk to fit a phone.
  static constexpr double width = 440;
  static constexpr double right = width - 18;
  static constexpr double line_height = 16;

  [[nodiscard]] double cursor() const { return cursor_; }
  void advance(double pixels) { cursor_ += pixels; }
  [[nodiscard]] const std::string& body() const { return body_; }

  /// Wrapped at the cursor.
  void paragraph(std::string_view text, TextStyle style);
  void legend(const std::vector<LegendEntry>& entries);
  /// Grid lines from `top` down to the cursor, with their labels and the axis's name below.
  void horizontal_axis(const std::vector<Axis::Tick>& ticks, double left, double top,
                       std::string_view name);
  void vertical_axis(const std::vector<Axis::Tick>& ticks, double left);

  /// Cut short at `letters`.
  void label(Pixel at, std::string_view text, TextStyle style, std::size_t letters = 60);
  void path(std::string_view classes, std::string_view data);
  void line(const LineStyle& style, const std::vector<Pixel>& points);
  void markers(const LineStyle& style, const std::vector<Pixel>& points);

private:
  void grid(std::string_view data);

  std::string body_;
  double cursor_ = 4;
};

} // namespace ulpgauge::report
