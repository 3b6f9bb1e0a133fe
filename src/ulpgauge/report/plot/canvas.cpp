#include "ulpgauge/report/plot/canvas.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "ulpgauge/report/escape.hpp"
#include "ulpgauge/report/wording.hpp"

namespace ulpgauge::report {
namespace {

/// Generous for 12-pixel text in a wide sans-serif face.
constexpr double letter_width = 6.9;

/// Relative to the marker's centre, in the order of Marker.
constexpr std::array marker_shapes{"m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
                                   "m0-5l5 5-5 5-5-5z",
                                   "m-3.5-3.5h7v7h-7z",
                                   "m0-4.5l4.5 8h-9z",
                                   "m-4-4l8 8m0-8l-8 8",
                                   "m0 0l8-5v10z",
                                   "m0-9v18",
                                   ""};

/// At most `letters` bytes, without splitting a UTF-8 character.
std::string_view head_of(std::string_view text, std::size_t letters) {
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
    lines.emplace_back(head_of(text, std::min(space, letters)));
    text.remove_prefix(lines.back().size() + (space == std::string_view::npos ? 0 : 1));
  }
  lines.emplace_back(text);
  return lines;
}

} // namespace

void Canvas::paragraph(std::string_view text, std::string_view style) {
  const std::size_t letters = style == "heading" ? 48 : 56;
  for (const std::string& line : wrapped(one_line(text), letters)) {
    label({style == "middle" ? width / 2 : 4, cursor_ + line_height / 2}, line, style, letters);
    cursor_ += line_height;
  }
}

void Canvas::legend(const std::vector<LegendEntry>& entries) {
  double x = 4;
  for (const auto& [pen, name] : entries) {
    const double sample = pen.dash.empty() ? 18 : 34;
    const double length = sample + 5 + letter_width * static_cast<double>(name.size());
    if (x > 4 && x + length > width) {
      x = 4;
      cursor_ += line_height + 4;
    }
    const double y = cursor_ + 14;
    line(pen, {{x, y}, {x + sample, y}});
    markers(pen, {{x + sample / 2, y}});
    label({x + sample + 5, y}, name, "start", 54);
    x += length + 12;
  }
  cursor_ += line_height + 10;
}

void Canvas::horizontal_axis(const std::vector<Axis::Tick>& ticks, double left, double top,
                             std::string_view name) {
  std::string grid;
  std::size_t longest = 0;
  for (const Axis::Tick& tick : ticks) {
    grid += fmt::format("M{:.1f} {:.0f}V{:.0f}", tick.pixel, top, cursor_ + 4);
    longest = std::max(longest, std::min<std::size_t>(tick.label.size(), 24));
  }
  path("grid", grid);
  path("frame", fmt::format("M{:.0f} {:.0f}H{:.0f}", left, cursor_, right));
  // Labels that would collide take turns on several rows.
  const double needed = letter_width * static_cast<double>(longest * ticks.size());
  const std::size_t rows = 1 + static_cast<std::size_t>(needed / (right - left));
  for (std::size_t k = 0; k < ticks.size(); ++k) {
    const double half =
        letter_width * static_cast<double>(std::min(ticks[k].label.size(), longest)) / 2;
    label({std::clamp(ticks[k].pixel, half, width - half),
           cursor_ + 13 + line_height * static_cast<double>(k % rows)},
          ticks[k].label, "middle", 24);
  }
  cursor_ += 8 + line_height * static_cast<double>(rows);
  paragraph(name, "middle");
}

void Canvas::vertical_axis(const std::vector<Axis::Tick>& ticks, double left) {
  std::string grid;
  for (const Axis::Tick& tick : ticks) {
    grid += fmt::format("M{:.0f} {:.1f}H{:.0f}", left, tick.pixel, right);
    label({left - 5, tick.pixel}, tick.label, "end");
  }
  path("grid", grid);
}

void Canvas::label(Pixel at, std::string_view text, std::string_view style, std::size_t letters) {
  std::string shown = one_line(text);
  if (shown.size() > letters) {
    shown = std::string(head_of(shown, letters - 1)) + "…";
  }
  if (!shown.empty()) {
    body_ += fmt::format(R"(<text class="{}" x="{:.0f}" y="{:.0f}">{}</text>)", style, at.x,
                         at.y + 4, xml_text(shown));
  }
}

void Canvas::path(std::string_view classes, std::string_view data) {
  if (data.empty()) {
    return;
  }
  // The grid goes under whatever has been drawn.
  body_.insert(classes == "grid" ? 0 : body_.size(),
               fmt::format(R"(<path class="{}" d="{}"/>)", classes, data));
}

void Canvas::line(const Pen& pen, const std::vector<Pixel>& points) {
  std::string data;
  for (const Pixel& point : points) {
    data += fmt::format("{}{:.1f} {:.1f}", data.empty() ? 'M' : 'L', point.x, point.y);
  }
  path(fmt::format("line {} {}", pen.colour, pen.dash), pen.dash.empty() ? "" : data);
}

void Canvas::markers(const Pen& pen, const std::vector<Pixel>& points) {
  std::string data;
  for (const Pixel& point : points) {
    data += fmt::format("M{:.1f} {:.1f}{}", point.x, point.y,
                        marker_shapes.at(static_cast<std::size_t>(pen.marker)));
  }
  path(fmt::format("{} {}", pen.hollow ? "hollow" : "solid", pen.colour),
       pen.marker == Marker::none ? "" : data);
}

std::string plot_style(Theme theme) {
  // Paper, ink, grid, and six colours that stay apart under the common colour blindnesses.
  constexpr std::array light{"#fff",    "#1c2128", "#e1e4e8", "#0a62a9", "#c04a00",
                             "#087a57", "#9c3f86", "#806400", "#5a6470"};
  constexpr std::array dark{"#14171c", "#e3e7ec", "#2f353d", "#6cb6ff", "#ffa066",
                            "#56d3a5", "#e59bd4", "#e3c65b", "#a7b1bd"};
  const auto& palette = theme == Theme::light ? light : dark;
  std::string style = fmt::format(R"css(
.plot text {{ font-family: system-ui, sans-serif; font-size: 12px; fill: {1} }}
.plot .heading {{ font-weight: 600 }}
.plot .middle {{ text-anchor: middle }}
.plot .end {{ text-anchor: end }}
.plot rect {{ fill: {0} }}
.plot path {{ fill: none; stroke: currentColor; stroke-width: 1.5; color: {1} }}
.plot .grid {{ stroke: {2}; stroke-width: 1 }}
.plot .frame {{ stroke-width: .6 }}
.plot .solid {{ fill: currentColor }}
.plot .hollow {{ fill: {0} }}
.plot .area {{ fill: currentColor; fill-opacity: .3; stroke-width: 1 }}
.plot .band {{ stroke-width: 7; stroke-opacity: .3 }}
.plot .d1 {{ stroke-dasharray: 6 3 }}
.plot .d2 {{ stroke-dasharray: 2 3 }}
.plot .d3 {{ stroke-dasharray: 9 3 2 3 }}
.plot .d4 {{ stroke-dasharray: 12 6 }}
)css",
                                  palette[0], palette[1], palette[2]);
  for (std::size_t k = 3; k < palette.size(); ++k) {
    style += fmt::format(".plot .c{} {{ color: {} }}\n", k - 3, palette.at(k));
  }
  return style;
}

} // namespace ulpgauge::report
