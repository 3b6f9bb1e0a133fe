#include "ulpgauge/support/vector_target.hpp"

#include <algorithm>
#include <cctype>
#include <cstdint>
#include <cstdlib>

#include "ulpgauge/support/compiled_targets.hpp"
#include "ulpgauge/support/error.hpp"
#include "ulpgauge/support/text.hpp"

#include <hwy/targets.h>

namespace ulpgauge {
namespace {

/// As they were before any was forced.
const std::vector<std::int64_t>& usable_targets() {
  static const std::vector<std::int64_t> targets = hwy::SupportedAndGeneratedTargets();
  return targets;
}

bool same_letters(std::string_view a, std::string_view b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(), [](unsigned char x, unsigned char y) {
    return std::tolower(x) == std::tolower(y);
  });
}

} // namespace

std::vector<std::string> vector_targets() {
  std::vector<std::string> names(usable_targets().size());
  std::transform(usable_targets().begin(), usable_targets().end(), names.begin(), hwy::TargetName);
  return names;
}

std::string vector_target() { return hwy::TargetName(hwy::SupportedAndGeneratedTargets().front()); }

void use_vector_target(std::string_view name) {
  std::string choices;
  for (const std::int64_t target : usable_targets()) {
    if (name.empty() || same_letters(name, hwy::TargetName(target))) {
      hwy::DisableTargets(target - 1); // Better targets have lower bits.
      return;
    }
    choices += (choices.empty() ? "" : ", ") + std::string(hwy::TargetName(target));
  }
  throw InputError(quote(name) + " is not a vector target of this machine, which has " + choices);
}

void use_vector_target_of_environment() {
  const char* const name = std::getenv("ULPGAUGE_TARGET");
  try {
    use_vector_target(name == nullptr ? "" : name);
  } catch (const InputError& error) {
    throw InputError(std::string("ULPGAUGE_TARGET: ") + error.what());
  }
}

} // namespace ulpgauge
