#include "ulpgauge/study/replay.hpp"

#include <fmt/core.h>

#include "ulpgauge/support/text.hpp"

namespace ulpgauge {
namespace {

/// The options that give `check` the claim's criterion and one row.
std::string check_options(const ClaimResult& claim, const std::vector<std::string>& row) {
  std::string text;
  const auto option = [&](std::string_view name, bool is_set, const std::string& value) {
    // After a space, a value that starts with '-' would be read as another option.
    const char joint = value.starts_with('-') ? '=' : ' ';
    text += is_set ? fmt::format(" {}{}{}", name, joint, shell_word(value)) : "";
  };
  option("--format", true, claim.format);
  option("--base", true, claim.base);
  option("--ulps", claim.ulps.has_value(), fmt::format("{}", claim.ulps.value_or(0)));
  option("--error", !claim.error.empty(), claim.error);
  option("--unit", claim.unit != "ulps", claim.unit);
  option("--outputs", !claim.outputs.empty(), join(claim.outputs, ","));
  option("--abs", claim.abs != 0, fmt::format("{}", claim.abs));
  option("--rel", claim.rel != 0, fmt::format("{}", claim.rel));
  option("--at", true, join(row, ","));
  return text;
}

} // namespace

std::string replay_command(const Replay& replay, const ClaimResult& claim, const Fields& inputs) {
  std::vector<std::string> row;
  for (const auto& [column, value] : inputs) {
    row.push_back(fmt::format("{}={}", column, value));
  }
  const std::string operand = shell_word(replay.operand) + shell_words(replay.kernel_options);
  const std::string options = shell_words(replay.options);
  switch (replay.verb) {
  case Replay::Verb::none: break;
  case Replay::Verb::run: return "ulpgauge run " + operand + options;
  case Replay::Verb::check:
    return "ulpgauge check " + operand + check_options(claim, row) + options;
  case Replay::Verb::bound:
    for (std::string& assignment : row) {
      assignment.insert(0, "--at=");
    }
    return "ulpgauge bound " + operand + options + " --format " + claim.format + shell_words(row);
  }
  return {};
}

std::string shell_words(const std::vector<std::string>& words) {
  std::string text;
  for (const std::string& word : words) {
    text += ' ' + shell_word(word);
  }
  return text;
}

} // namespace ulpgauge
