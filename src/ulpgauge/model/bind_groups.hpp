// A kernel's groups as names for expressions.
#pragma once

#include <functional>
#include <span>

#include "ulpgauge/model/signature.hpp"

namespace ulpgauge {

/// Gives each group, and each of its columns, the name that `rename` makes of its own.
template <class Rename = std::identity>
void bind_groups(Scope& scope, std::span<const Group> groups, std::span<const Node> nodes,
                 Rename rename = {}) {
  for (const Group& group : groups) {
    const auto own = nodes.first(group.columns.size());
    nodes = nodes.subspan(own.size());
    for (std::size_t k = 0; k < own.size(); ++k) {
      scope.values[rename(group.columns[k])] = {{}, {own[k]}};
    }
    scope.values[rename(group.name)] = {group.shape, {own.begin(), own.end()}};
  }
}

} // namespace ulpgauge
