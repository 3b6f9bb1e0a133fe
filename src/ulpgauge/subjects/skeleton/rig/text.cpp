#include <cmath>

#include <fmt/core.h>

#include "ulpgauge/report/numbers.hpp"
#include "ulpgauge/report/text_table.hpp"
#include "ulpgauge/subjects/skeleton/rig/output.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge::rig {
namespace {

using report::rounded_up;

std::string place_of(const Entry& entry) {
  std::string place = fmt::format("node {}", entry.node->index);
  place += entry.node->name.empty() ? "" : ' ' + quote(entry.node->name);
  place += entry.indices.empty() ? fmt::format(", depth {}", entry.node->depth) : "";
  for (const auto& [name, value] : entry.indices) {
    place += fmt::format(", {} {}", name, value);
  }
  return place + (entry.errors.pose == 0 ? ", at rest"
                                         : fmt::format(", clip {} at {} s", quote(entry.clip),
                                                       report::about(entry.time, 6)));
}

std::string tolerance_of(const Section& section, const Summary& summary) {
  const Errors& largest = section.largest;
  if (!std::isfinite(largest.bound)) {
    return "  No tolerance is safe: binary32 overflows.\n";
  }
  const ClaimResult& published = section.published;
  const char* verdict = published.verdict == Verdict::held
                            ? "held in these poses, but is no guarantee"
                        : published.verdict == Verdict::refuted ? "is NOT enough"
                                                                : "could not be decided";
  return fmt::format("  Safe tolerance: {} units ({} mm), or {} ulps of {}.\n"
                     "  {} ulps of {} {}: the worst is {}.\n",
                     rounded_up(largest.bound),
                     rounded_up(summary.in_millimetres({0, largest.bound}).hi),
                     *section.corrected.ulps, section.corrected.base, *published.ulps,
                     published.base, verdict, rounded_up(largest.ulps.hi, published.ulps));
}

std::string section_text(const Section& section, const Summary& summary) {
  std::vector<report::TextRow> rows{
      {"error (mm)", section.base + " ulps", "corrected ulps", "where"}};
  for (const Entry& entry : section.worst) {
    rows.push_back({rounded_up(summary.in_millimetres(entry.errors.absolute).hi),
                    rounded_up(entry.errors.ulps.hi), rounded_up(entry.errors.corrected_ulps.hi),
                    place_of(entry)});
  }
  return fmt::format("\nWorst {} of {}\n", section.name, report::grouped(section.count)) +
         report::text_table(rows, {{10, true}, {16, true}, {17, true}}) +
         tolerance_of(section, summary);
}

} // namespace

std::string rig_text(const std::string& file, const Summary& summary) {
  std::string text =
      fmt::format("{}: binary32 against the exact value in {}; a unit is {} mm\n", printable(file),
                  report::counted(summary.poses, "pose"), report::about(summary.millimetres, 6));
  for (const Section& section : summary.sections) {
    text += section.count == 0 ? "" : section_text(section, summary);
  }
  for (const std::string& note : summary.notes) {
    text += "\nNote: " + note + '\n';
  }
  return text;
}

} // namespace ulpgauge::rig
