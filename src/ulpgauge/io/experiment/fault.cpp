// fault = "KIND", or { kind = "KIND", size = X } or { kind = "KIND", site = N } (docs/search.md).
#include "ulpgauge/io/experiment/readers.hpp"

namespace ulpgauge {

std::optional<InjectedFault> read_fault(const Setting& root) {
  const std::optional<Setting> setting = root.find("fault");
  if (!setting) {
    return std::nullopt;
  }
  const bool is_table = setting->kind() == Setting::Kind::table;
  // After "none", they are in the order of InjectedFault::Kind.
  const std::vector<std::string> kinds{"none", "relative",  "offset",       "negated",
                                       "zero", "misplaced", "flipped_sign", "dropped_term"};
  const std::size_t kind = (is_table ? setting->at("kind") : *setting).choice("fault", kinds);
  if (kind == 0) {
    return std::nullopt;
  }
  InjectedFault fault{static_cast<InjectedFault::Kind>(kind - 1)};
  if (fault.has_size()) {
    if (!is_table) {
      setting->refuse("this fault needs a size, as in fault = { kind = \"" + setting->text() +
                      "\", size = 1e-6 }");
    }
    fault.size = setting->at("size").number();
  }
  if (const auto site = is_table && fault.has_site() ? setting->find("site") : std::nullopt) {
    fault.site = site->count();
  }
  return fault;
}

void inject_fault(const Setting& root, Trial& trial) {
  if (const std::optional<InjectedFault> fault = read_fault(root)) {
    Kernel& kernel = trial.problem.kernel;
    kernel = at_place(root.at("fault").place(), [&] { return with_fault(kernel, *fault); });
    // The other verbs would replay a witness on the subject without its fault.
    trial.replay = trial.replay.verb == Replay::Verb::run ? trial.replay : Replay();
  }
}

} // namespace ulpgauge
