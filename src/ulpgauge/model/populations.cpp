#include "ulpgauge/model/populations.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace ulpgauge {
namespace {

std::string describe(const PopulationChoice::Value& value, int digits) {
  return value.is_range
             ? fmt::format("[{0:.{2}g}, {1:.{2}g}]", value.range.lo, value.range.hi, digits)
             : fmt::format("{:.{}g}", value.range.lo, digits);
}

} // namespace

void Population::Parameter::check(const PopulationChoice::Value& value) const {
  const auto refuse = [&](const std::string& cause) {
    throw InputError(fmt::format("{} = {} {}", name, describe(value, 16), cause));
  };
  const auto [lo, hi] = value.range;
  if (!(lo <= hi)) {
    refuse("is an empty range");
  }
  if (lo <= 0 && allowed.lo > 0 && allowed.lo < 1) {
    refuse("must be above zero");
  }
  if (lo < allowed.lo) {
    refuse(fmt::format("must be at least {}", allowed.lo));
  }
  if (hi > allowed.hi) {
    refuse(fmt::format("must be at most {}", allowed.hi));
  }
  if (spacing == Spacing::binades && lo == 0 && hi != 0) {
    refuse("is spread over binades, so it must start above zero");
  }
}

PopulationChoice Population::complete(PopulationChoice choice) const {
  for (const auto& [key, value] : choice.parameters) {
    find_named(parameters, key, "parameter").check(value);
  }
  for (const Parameter& parameter : parameters) {
    choice.parameters.try_emplace(parameter.name, parameter.fallback);
  }
  if (choice.shape.empty()) {
    choice.shape = shapes.empty() ? "" : shapes.front();
  } else if (std::find(shapes.begin(), shapes.end(), choice.shape) == shapes.end()) {
    throw InputError(unknown_name("shape", choice.shape, shapes));
  }
  return choice;
}

const Population& find_population(std::string_view name) {
  return find_named(populations(), name, "population");
}

std::vector<Population::Slot> slots_of(std::span<const Group> groups) {
  std::vector<Population::Slot> slots;
  std::size_t first = 0;
  for (const Group& group : groups) {
    slots.push_back({&group, first});
    first += group.columns.size();
  }
  return slots;
}

std::vector<std::string> describe_populations(const Signature& kernel) {
  std::vector<std::string> lines;
  for (const Population& population : populations()) {
    std::vector<std::string> filled;
    for (const Population::Slot& slot : population.pick(slots_of(kernel.inputs))) {
      filled.push_back(slot.group->name);
    }
    if (filled.empty()) {
      continue;
    }
    std::vector<std::string> settings;
    settings.reserve(population.parameters.size() + 1);
    for (const Population::Parameter& parameter : population.parameters) {
      settings.push_back(parameter.name + " = " + describe(parameter.fallback, 6));
    }
    if (!population.shapes.empty()) {
      settings.push_back("shape = " + join(population.shapes, " | "));
    }
    lines.push_back(fmt::format("{}{}: {}; fills {}", population.name,
                                settings.empty() ? "" : " (" + join(settings, ", ") + ")",
                                population.summary, join(filled, ", ")));
  }
  return lines;
}

} // namespace ulpgauge
