#include "ulpgauge/model/signature.hpp"

namespace ulpgauge {
namespace {

std::string column_prefix(const std::string& group) { return group == "out" ? "out_" : group; }

} // namespace

Group scalar_group(const std::string& name, Role role) { return {name, {}, {name}, role}; }

Group vector_group(const std::string& name, std::string_view suffixes, Role role) {
  Group group{name, {suffixes.size(), 1}, {}, role};
  for (const char suffix : suffixes) {
    group.columns.push_back(column_prefix(name) + suffix);
  }
  return group;
}

Group matrix_group(const std::string& name, std::size_t size, Role role) {
  Group group{name, {size, size}, {}, role};
  for (std::size_t entry = 0; entry < size * size; ++entry) {
    group.columns.push_back(column_prefix(name) + std::to_string(entry / size) +
                            std::to_string(entry % size));
  }
  return group;
}

std::vector<std::string> columns_of(std::span<const Group> groups) {
  std::vector<std::string> columns;
  for (const Group& group : groups) {
    columns.insert(columns.end(), group.columns.begin(), group.columns.end());
  }
  return columns;
}

} // namespace ulpgauge
