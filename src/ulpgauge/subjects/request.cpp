#include "ulpgauge/subjects/request.hpp"

#include <fmt/core.h>

namespace ulpgauge {

std::vector<std::string> KernelRequest::options() const {
  std::vector<std::string> words;
  const auto add = [&](std::string_view flag, const std::string& value) {
    if (!value.empty()) {
      words.push_back(fmt::format("{}={}", flag, value));
    }
  };
  for (const std::string& cflag : cflags) {
    add("--cflag", cflag);
  }
  add("--meaning", meaning);
  add("--build", build);
  for (const auto& [group, role] : roles) {
    add("--role", fmt::format("{}={}", group, role));
  }
  for (const auto& [name, value] : integers) {
    add("--integer", fmt::format("{}={}", name, value));
  }
  if (iteration) {
    add("--iterate", std::to_string(iteration->count));
    for (const auto& [output, input] : iteration->feeds) {
      add("--feed", fmt::format("{}={}", output, input));
    }
    add("--measurements", iteration->measurements);
    add("--measurement-columns", iteration->measurement_columns);
  }
  return words;
}

} // namespace ulpgauge
