#include "ulpgauge/support/vector_target.hpp"

#include <algorithm>
#include <cctype>
#include <cstdint>
#include <cstdlib>

#include "ulpgauge/support/compiled_targets.hpp"
#include "ulpgauge/support/error.hpp"
#include "ulpgauge/support/text.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ulpgauge/support/vector_target.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

namespace ulpgauge::targets::HWY_NAMESPACE {
std::int64_t own_target() { return HWY_TARGET; }
} // namespace ulpgauge::targets::HWY_NAMESPACE

#if HWY_ONCE
namespace ulpgauge {
namespace targets {
HWY_EXPORT(own_target);
} // namespace targets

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

// It asks the dispatch itself. Asking Highway 1.0.3 for its targets would undo a forced one.
std::string vector_target() {
  using namespace targets;
  return hwy::TargetName(HWY_DYNAMIC_DISPATCH(own_target)());
}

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
#endif
