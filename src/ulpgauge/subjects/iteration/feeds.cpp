#include "ulpgauge/subjects/iteration/feeds.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "ulpgauge/io/table/cells.hpp"
#include "ulpgauge/model/populations.hpp"
#include "ulpgauge/support/error.hpp"
#include "ulpgauge/support/map_vector.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge::iteration {
namespace {

using Names = std::vector<std::string>;
using Places = std::vector<std::size_t>;

constexpr std::string_view output_prefix = "out_";

/// The columns of a group, or one column, or else those of all the groups that start with the name
/// and an underscore, as a struct's fields do.
Places columns_named(const std::vector<Group>& groups, const std::string& name, const char* noun) {
  Places own;
  Places fields;
  for (const auto& [group, first] : slots_of(groups)) {
    for (std::size_t k = 0; k < group->columns.size(); ++k) {
      if (group->name == name || group->columns[k] == name) {
        own.push_back(first + k);
      } else if (group->name.starts_with(name + '_')) {
        fields.push_back(first + k);
      }
    }
  }
  if (own.empty() && fields.empty()) {
    Names valid = map_vector(groups, &Group::name);
    std::ranges::copy(columns_of(groups), std::back_inserter(valid));
    throw InputError(unknown_name(noun, name, valid));
  }
  return own.empty() ? fields : own;
}

Places columns_listed(const std::vector<Group>& groups, const std::string& list, const char* noun) {
  Places places;
  for (const std::string& name : table::entries_of(list)) {
    std::ranges::copy(columns_named(groups, name, noun), std::back_inserter(places));
  }
  return places;
}

bool is_fed(const Feeds& feeds, std::size_t input) { return std::ranges::count(feeds, input) != 0; }

bool feeds_nothing(const Feeds& feeds) {
  return std::ranges::none_of(feeds, [](const auto& input) { return input.has_value(); });
}

void connect(const Signature& step, const std::string& from, const std::string& to, Feeds& feeds) {
  const Places outputs = columns_listed(step.outputs, from, "output");
  const Places inputs = columns_listed(step.inputs, to, "input");
  if (outputs.size() != inputs.size()) {
    throw InputError(fmt::format("the sizes differ: {} has {}, and {} has {}", quote(from),
                                 outputs.size(), quote(to), inputs.size()));
  }
  for (std::size_t k = 0; k < outputs.size(); ++k) {
    if (feeds[outputs[k]]) {
      throw InputError(quote(columns_of(step.outputs)[outputs[k]]) + " already feeds an input");
    }
    if (is_fed(feeds, inputs[k])) {
      throw InputError(quote(columns_of(step.inputs)[inputs[k]]) + " is already fed by an output");
    }
    feeds[outputs[k]] = inputs[k];
  }
}

/// Makes each free output `out_X` feed the input that is `prefix` and `X`, if that is free too.
Feeds with_namesakes(const Signature& step, const std::string& prefix, Feeds feeds) {
  const Names inputs = columns_of(step.inputs);
  const Names outputs = columns_of(step.outputs);
  for (std::size_t k = 0; k < outputs.size(); ++k) {
    if (feeds[k] || !outputs[k].starts_with(output_prefix)) {
      continue;
    }
    const auto found = std::ranges::find(inputs, prefix + outputs[k].substr(output_prefix.size()));
    const auto input = static_cast<std::size_t>(found - inputs.begin());
    if (found != inputs.end() && !is_fed(feeds, input)) {
      feeds[k] = input;
    }
  }
  return feeds;
}

/// A struct that is returned has the outputs `out_FIELD`. It feeds the parameter that has all those
/// fields, if only one has.
std::optional<Feeds> by_returned_struct(const Signature& step, const Feeds& none) {
  std::vector<Feeds> matches;
  for (const Group& group : step.inputs) {
    const std::string& name = group.name;
    for (auto end = name.find('_'); end != std::string::npos; end = name.find('_', end + 1)) {
      const Feeds feeds = with_namesakes(step, name.substr(0, end + 1), none);
      if (std::ranges::count(feeds, std::optional<std::size_t>()) == 0 &&
          std::ranges::count(matches, feeds) == 0) {
        matches.push_back(feeds);
      }
    }
  }
  return matches.size() == 1 ? std::optional(matches[0]) : std::nullopt;
}

/// The first output, with an input of its size, or else with as many inputs as it has numbers.
Fields::value_type example_feed(const Signature& step) {
  const Group& output = step.outputs.front();
  const auto same = std::ranges::find(step.inputs, output.columns.size(),
                                      [](const Group& group) { return group.columns.size(); });
  if (same != step.inputs.end()) {
    return {output.name, same->name};
  }
  Names inputs = columns_of(step.inputs);
  if (inputs.size() < output.columns.size()) {
    return {output.columns.front(), inputs.front()};
  }
  inputs.resize(output.columns.size());
  return {output.name, join(inputs, ",")};
}

[[noreturn]] void refuse_unfed(const Signature& step) {
  if (step.inputs.empty() || step.outputs.empty()) {
    throw InputError(quote(step.name) + " cannot be iterated without an input and an output");
  }
  const auto [output, input] = example_feed(step);
  throw InputError(printable(
      fmt::format("no output of {0} feeds an input. An output out_X feeds the input X, and none of "
                  "its outputs ({1}) is so named for one of its inputs ({2}). Pair them yourself, "
                  "as in --feed {3}={4} or feed = {{ {3} = \"{4}\" }}",
                  quote(step.name), join(map_vector(step.outputs, &Group::name), " "),
                  join(map_vector(step.inputs, &Group::name), " "), output, input)));
}

} // namespace

Feeds find_feeds(const Signature& step, const Fields& given) {
  Feeds feeds(columns_of(step.outputs).size());
  for (const auto& pair : given) {
    at_place("the feed " + quote(pair.first + '=' + pair.second),
             [&] { connect(step, pair.first, pair.second, feeds); });
  }
  feeds = with_namesakes(step, "", feeds);
  if (feeds_nothing(feeds)) {
    feeds = by_returned_struct(step, feeds).value_or(feeds);
  }
  if (feeds_nothing(feeds)) {
    refuse_unfed(step);
  }
  for (const auto& [group, first] : slots_of(step.inputs)) {
    if (group->role == Role::count && is_fed(feeds, first)) {
      throw InputError(quote(group->name) + " is a whole number, which no output can feed");
    }
  }
  return feeds;
}

Fields name_feeds(const Signature& step, const Feeds& feeds) {
  const Names inputs = columns_of(step.inputs);
  const Names outputs = columns_of(step.outputs);
  Fields names;
  for (std::size_t k = 0; k < feeds.size(); ++k) {
    if (const std::optional<std::size_t> input = feeds[k]) {
      names.emplace_back(outputs[k], inputs[*input]);
    }
  }
  return names;
}

} // namespace ulpgauge::iteration
