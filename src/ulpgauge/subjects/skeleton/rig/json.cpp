#include "ulpgauge/subjects/skeleton/rig/json.hpp"

#include <cmath>

#include <fmt/core.h>

#include "ulpgauge/io/json_tree.hpp"

namespace ulpgauge {
namespace {

using Kind = JsonTree::Kind;

JsonTree text(const std::string& key, const std::string& value) {
  return {Kind::string, value, key};
}
JsonTree count(const std::string& key, std::size_t value) {
  return {Kind::number, std::to_string(value), key};
}

JsonTree number(const std::string& key, double value) {
  return std::isfinite(value) ? JsonTree{Kind::number, fmt::format("{}", value), key}
                              : text(key, "inf");
}

JsonTree bracket(const std::string& key, const DoubleInterval& range) {
  return {Kind::object, "", key, {number("lo", range.lo), number("hi", range.hi)}};
}

void add_errors(JsonTree& object, const rig::Errors& errors, const rig::Summary& summary) {
  object.children.insert(object.children.end(),
                         {bracket("error", errors.absolute), number("bound", errors.bound),
                          bracket("millimetres", summary.in_millimetres(errors.absolute)),
                          bracket("ulps", errors.ulps),
                          bracket("corrected_ulps", errors.corrected_ulps)});
}

JsonTree entries(const std::string& key, const std::vector<rig::Entry>& list,
                 const std::string& base, const rig::Summary& summary) {
  JsonTree array{Kind::array, "", key};
  for (const rig::Entry& entry : list) {
    JsonTree& object = array.children.emplace_back(JsonTree{Kind::object});
    object.children = {count("node", entry.node->index), text("name", entry.node->name),
                       count("depth", entry.node->depth)};
    for (const auto& [name, value] : entry.numbers) {
      object.children.push_back(count(name, value));
    }
    object.children.insert(
        object.children.end(),
        {text("clip", entry.clip), number("time", entry.time), number(base, entry.errors.base)});
    add_errors(object, entry.errors, summary);
  }
  return array;
}

} // namespace

std::string rig_json(const std::string& file, const rig::Summary& summary) {
  JsonTree sections{Kind::object, "", "summary"};
  for (const rig::Section& section : summary.sections) {
    JsonTree& object = sections.children.emplace_back(
        JsonTree{Kind::object, "", section.name, {count("count", section.count)}});
    add_errors(object, section.largest, summary);
    object.children.push_back(entries("worst", section.worst, section.base, summary));
  }
  JsonTree notes{Kind::array, "", "notes"};
  for (const std::string& note : summary.notes) {
    notes.children.push_back(text("", note));
  }
  JsonTree root{
      Kind::object, "", "", {text("file", file), count("poses", summary.poses), notes, sections}};
  root.children.push_back(entries("nodes", summary.nodes, "chain_base", summary));
  return print_json(root);
}

} // namespace ulpgauge
