#include "ulpgauge/report/plot/plot.hpp"

#include <fmt/core.h>

#include "ulpgauge/report/escape.hpp"
#include "ulpgauge/report/plot/canvas.hpp"

namespace ulpgauge::report {
namespace {

std::string svg(const Plot& plot, std::string_view attributes, std::string_view preamble) {
  return fmt::format(R"(<svg {0}class="plot" role="img" viewBox="0 0 {1} {2:.0f}" width="{1}" )"
                     R"(height="{2:.0f}"><title>{3}</title>{4}{5}</svg>)",
                     attributes, Canvas::width, plot.height, xml_text(plot.title), preamble,
                     plot.body);
}

} // namespace

std::string inline_svg(const Plot& plot) { return svg(plot, "", ""); }

std::string standalone_svg(const Plot& plot) {
  static const std::string preamble = fmt::format(
      R"(<style>{}</style><rect width="100%" height="100%"/>)", plot_style(Theme::light));
  return svg(plot, R"(xmlns="http://www.w3.org/2000/svg" )", preamble) + '\n';
}

} // namespace ulpgauge::report
