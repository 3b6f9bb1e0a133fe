#include "ulpgauge/subjects/skeleton/rig/text.hpp"

#include <cmath>

#include <fmt/core.h>

#include "ulpgauge/report/numbers.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge {
namespace {

using report::rounded_up;

constexpr double published_ulps = 4;

std::string row(std::string_view error, std::string_view ulps, std::string_view corrected,
                std::string_view where) {
  return fmt::format("  {:>10}  {:>16}  {:>17}  {}\n", error, ulps, corrected, where);
}

std::string place_of(const rig::Entry& entry) {
  std::string place = fmt::format("node {}", entry.node->index);
  place += entry.node->name.empty() ? "" : ' ' + quote(entry.node->name);
  place += entry.numbers.empty() ? fmt::format(", depth {}", entry.node->depth) : "";
  for (const auto& [name, value] : entry.numbers) {
    place += fmt::format(", {} {}", name, value);
  }
  return place + (entry.errors.pose == 0 ? ", at rest"
                                         : fmt::format(", clip {} at {} s", quote(entry.clip),
                                                       report::about(entry.time, 6)));
}

std::string tolerance_of(const rig::Section& section, const rig::Summary& summary) {
  const rig::Errors& largest = section.largest;
  if (!std::isfinite(largest.bound)) {
    return "  No tolerance is safe: binary32 overflows.\n";
  }
  const char* verdict = largest.ulps.hi <= published_ulps
                            ? "held in these poses, but is no guarantee"
                        : largest.ulps.lo > published_ulps ? "is NOT enough"
                                                           : "could not be decided";
  return fmt::format("  Safe tolerance: {} units ({} mm), or 3.000001 ulps of corrected_{}.\n"
                     "  {} ulps of {} {}: the worst is {}.\n",
                     rounded_up(largest.bound),
                     rounded_up(summary.in_millimetres({0, largest.bound}).hi), section.base,
                     published_ulps, section.base, verdict,
                     rounded_up(largest.ulps.hi, published_ulps));
}

std::string section_text(const rig::Section& section, const rig::Summary& summary) {
  std::string text =
      fmt::format("\nWorst {} of {}\n", section.name, report::grouped(section.count));
  text += row("error (mm)", section.base + " ulps", "corrected ulps", "where");
  for (const rig::Entry& entry : section.worst) {
    text += row(rounded_up(summary.in_millimetres(entry.errors.absolute).hi),
                rounded_up(entry.errors.ulps.hi), rounded_up(entry.errors.corrected_ulps.hi),
                place_of(entry));
  }
  return text + tolerance_of(section, summary);
}

} // namespace

std::string rig_text(const std::string& file, const rig::Summary& summary) {
  std::string text =
      fmt::format("{}: binary32 against the exact value in {}; a unit is {} mm\n", printable(file),
                  report::counted(summary.poses, "pose"), report::about(summary.millimetres, 6));
  for (const rig::Section& section : summary.sections) {
    text += section.count == 0 ? "" : section_text(section, summary);
  }
  for (const std::string& note : summary.notes) {
    text += "\nNote: " + note + '\n';
  }
  return text;
}

} // namespace ulpgauge
