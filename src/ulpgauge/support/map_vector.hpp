#pragma once

#include <functional>
#include <iterator>
#include <type_traits>
#include <vector>

namespace ulpgauge {

/// What `function` gives for each item, in order. It may be a pointer to a member.
template <class Items, class Function> auto map_vector(const Items& items, Function function) {
  std::vector<std::decay_t<decltype(std::invoke(function, *std::begin(items)))>> results;
  results.reserve(std::size(items));
  for (const auto& item : items) {
    results.push_back(std::invoke(function, item));
  }
  return results;
}

} // namespace ulpgauge
