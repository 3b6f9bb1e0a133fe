#include "ulpgauge/support/vector_target.hpp"

#include <cstdint>
#include <cstdlib>

#include "ulpgauge/support/compiled_targets.hpp"
#include "ulpgauge/support/error.hpp"
#include "ulpgauge/support/map_vector.hpp"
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

/// Cached on first use, because forcing a target hides the better ones from Highway.
const std::vector<std::int64_t>& usable_targets() {
  static const std::vector<std::int64_t> targets = hwy::SupportedAndGeneratedTargets();
  return targets;
}

} // namespace

std::vector<std::string> vector_targets() {
  return map_vector(usable_targets(),
                    [](std::int64_t id) { return std::string(hwy::TargetName(id)); });
}

// This calls a dispatched function, because asking Highway 1.0.3 for its supported targets would
// undo a forced one.
std::string vector_target() {
  using namespace targets;
  return hwy::TargetName(HWY_DYNAMIC_DISPATCH(own_target)());
}

void use_vector_target(std::string_view name) {
  for (const std::int64_t target : usable_targets()) {
    if (name.empty() || lower_case(name) == lower_case(hwy::TargetName(target))) {
      hwy::DisableTargets(target - 1); // Better targets have lower bits.
      return;
    }
  }
  throw InputError(quote(name) + " is not a vector target of this machine, which has " +
                   join(vector_targets(), ", "));
}

void use_vector_target_of_environment() {
  const char* const name = std::getenv("ULPGAUGE_TARGET");
  at_place("ULPGAUGE_TARGET", [&] { use_vector_target(name == nullptr ? "" : name); });
}

} // namespace ulpgauge
#endif
