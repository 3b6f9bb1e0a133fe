#include "ulpgauge/report/plot/canvas.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/core.h>

#include "ulpgauge/report/escape.hpp"
#include "ulpgauge/report/wording.hpp"

namespace ulpgauge::report {
namespace {

/// In pixels: an overestimate for 12-pixel text in a wide sans-serif face.
constexpr double letter_width = 6.9;

/// In the order of TextStyle.
constexpr std::array text_classes{"start", "middle", "end", "heading"};

/// SVG paths, relative to the marker's centre, in the order of Marker.
constexpr std::array marker_shapes{"m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
                                   "m0-5l5 5-5 5-5-5z",
                                   "m-3.5-3.5h7v7h-7z",
                                   "m0-4.5l4.5 8h-9z",
                                   "m-4-4l8 8m0-8l-8 8",
                                   "m0 0l8-5v10z",
                                   "m0-9v18",
                                   ""};

/// At most `letters` bytes, without splitting a UTF-8 character.
std::string_view utf8_prefix(std::string_view text, std::size_t letters) {
  while (letters < text.size() && letters > 0 &&
         (static_cast<unsigned char>(text[letters]) & 0xc0U) == 0x80) {
    --letters;
  }
  return text.substr(0, letters);
}

/// Up to three lines; the last holds all that is left.
std::vector<std::string> wrapped(std::string_view text, std::size_t letters) {
  std::vector<std::string> lines;
  while (text.size() > letters && lines.size() < 2) {
    const std::size_t space = text.rfind(' ', letters);
    lines.emplace_back(utf8_prefix(text, std::min(space, letters)));
    text.remove_prefix(lines.back().size() + (space == std::string_view::npos ? 0 : 1));
  }
  lines.emplace_back(text);
  return lines;
}

} // namespace

void Canvas::paragraph(std::string_view text, TextStyle style) {
  const std::size_t letters = style == TextStyle::heading ? 48 : 56;
  for (const std::string& line : wrapped(one_line(text), letters)) {
    label({style == TextStyle::middle ? width / 2 : 4, cursor_ + line_height / 2}, line, style,
          letters);
    cursor_ += line_height;
  }
}

void Canvas::legend(const std::vector<LegendEntry>& entries) {
  double x = 4;
  for (const auto& [style, name] : entries) {
    const double sample = style.dash.empty() ? 18 : 34;
    const double length = sample + 5 + letter_width * static_cast<double>(name.size());
    if (x > 4 && x + length > width) {
      x = 4;
      cursor_ += line_height + 4;
    }
    const double y = cursor_ + 14;
    line(style, {{x, y}, {x + sample, y}});
    markers(style, {{x + sample / 2, y}});
    label({x + sample + 5, y}, name, TextStyle::start, 54);
    x += length + 12;
  }
  cursor_ += line_height + 10;
}

void Canvas::horizontal_axis(const std::vector<Axis::Tick>& ticks, double left, double top,
                             std::string_view name) {
  std::string lines;
  std::size_t longest = 0;
  for (const Axis::Tick& tick : ticks) {
    lines += fmt::format("M{:.1f} {:.0f}V{:.0f}", tick.pixel, top, cursor_ + 4);
    longest = std::max(longest, std::min<std::size_t>(tick.label.size(), 24));
  }
  grid(lines);
  path("frame", fmt::format("M{:.0f} {:.0f}H{:.0f}", left, cursor_, right));
  // Labels that would collide are staggered over several rows.
  const double needed = letter_width * static_cast<double>(longest * ticks.size());
  const std::size_t rows = 1 + static_cast<std::size_t>(needed / (right - left));
  for (std::size_t k = 0; k < ticks.size(); ++k) {
    const double half =
        letter_width * static_cast<double>(std::min(ticks[k].label.size(), longest)) / 2;
    label({std::clamp(ticks[k].pixel, half, width - half),
           cursor_ + 13 + line_height * static_cast<double>(k % rows)},
          ticks[k].label, TextStyle::middle, 24);
  }
  cursor_ += 8 + line_height * static_cast<double>(rows);
  paragraph(name, TextStyle::middle);
}

void Canvas::vertical_axis(const std::vector<Axis::Tick>& ticks, double left) {
  std::string lines;
  for (const Axis::Tick& tick : ticks) {
    lines += fmt::format("M{:.0f} {:.1f}H{:.0f}", left, tick.pixel, right);
    label({left - 5, tick.pixel}, tick.label, TextStyle::end);
  }
  grid(lines);
}

void Canvas::label(Pixel at, std::string_view text, TextStyle style, std::size_t letters) {
  std::string shown = one_line(text);
  if (shown.size() > letters) {
    shown = std::string(utf8_prefix(shown, letters - 1)) + "…";
  }
  if (!shown.empty()) {
    body_ += fmt::format(R"(<text class="{}" x="{:.0f}" y="{:.0f}">{}</text>)",
                         text_classes.at(static_cast<std::size_t>(style)), at.x, at.y + 4,
                         xml_text(shown));
  }
}

void Canvas::path(std::string_view classes, std::string_view data) {
  if (!data.empty()) {
    body_ += fmt::format(R"(<path class="{}" d="{}"/>)", classes, data);
  }
}

/// The grid goes under whatever has been drawn.
void Canvas::grid(std::string_view data) {
  const std::string drawn = std::exchange(body_, {});
  path("grid", data);
  body_ += drawn;
}

void Canvas::line(const LineStyle& style, const std::vector<Pixel>& points) {
  std::string data;
  for (const Pixel& point : points) {
    data += fmt::format("{}{:.1f} {:.1f}", data.empty() ? 'M' : 'L', point.x, point.y);
  }
  path(fmt::format("line {} {}", style.colour, style.dash), style.dash.empty() ? "" : data);
}

void Canvas::markers(const LineStyle& style, const std::vector<Pixel>& points) {
  std::string data;
  for (const Pixel& point : points) {
    data += fmt::format("M{:.1f} {:.1f}{}", point.x, point.y,
                        marker_shapes.at(static_cast<std::size_t>(style.marker)));
  }
  path(fmt::format("{} {}", style.hollow ? "hollow" : "solid", style.colour),
       style.marker == Marker::none ? "" : data);
}

} // namespace ulpgauge::report
