#include "ulpgauge/subjects/skeleton/rig/output.hpp"

#include <filesystem>

#include <fmt/core.h>

#include "ulpgauge/io/results_schema.hpp"
#include "ulpgauge/report/numbers.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge::rig {
namespace {

void add_errors(json::Object& field, const Errors& errors, const Summary& summary) {
  field("error", errors.absolute)("bound", errors.bound);
  field("millimetres", summary.in_millimetres(errors.absolute));
  field("ulps", errors.ulps)("corrected_ulps", errors.corrected_ulps);
}

std::vector<json::Text> entries(const std::vector<Entry>& list, const std::string& base,
                                const Summary& summary) {
  std::vector<json::Text> objects;
  for (const Entry& entry : list) {
    json::Object field;
    field("node", entry.node->index)("name", entry.node->name)("depth", entry.node->depth);
    for (const auto& [name, index] : entry.indices) {
      field(name, index);
    }
    field("clip", entry.clip)("time", entry.time)(base, entry.errors.base);
    add_errors(field, entry.errors, summary);
    objects.push_back(field.text());
  }
  return objects;
}

} // namespace

std::string rig_json(const std::string& file, const Summary& summary) {
  json::Object sections;
  for (const Section& section : summary.sections) {
    json::Object field;
    add_errors(field("count", section.count), section.largest, summary);
    sections(section.name, field("worst", entries(section.worst, section.base, summary)));
  }
  json::Object field;
  field("file", file)("poses", summary.poses)("notes", summary.notes)("summary", sections);
  return field("nodes", entries(summary.nodes, "chain_base", summary)).text().text + '\n';
}

Results rig_results(const std::string& file, const Summary& summary, const std::string& command) {
  const std::string name = std::filesystem::path(file).filename();
  Results results{.title = "The rig " + name,
                  .description =
                      fmt::format("binary32 against the exact value in {}, and in no others. A "
                                  "sample is one node, slot or vertex at its worst pose. A model "
                                  "unit is {} mm. {}",
                                  report::counted(summary.poses, "pose"),
                                  report::about(summary.millimetres, 6), join(summary.notes, " ")),
                  .kernel = name,
                  .format = "binary32"};
  for (const Section& section : summary.sections) {
    for (const ClaimResult* claim : {&section.absolute, &section.corrected, &section.published}) {
      if (claim->worst) {
        ClaimResult& copy = results.claims.emplace_back(*claim);
        copy.kernel = fmt::format("{} of {}", section.name, name);
        // The text may leave out the one with the most corrected ulps.
        copy.worst->replay = command + (claim == &section.corrected ? " --json" : "");
      }
    }
  }
  return results;
}

} // namespace ulpgauge::rig
