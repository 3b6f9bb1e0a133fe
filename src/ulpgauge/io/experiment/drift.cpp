#include "ulpgauge/io/experiment/drift.hpp"

#include "ulpgauge/study/drift.hpp"

namespace ulpgauge {

std::vector<Drift> read_drifts(const Setting& root, const Kernel& kernel) {
  const std::optional<Setting> table = root.find("drift");
  if (!table) {
    return {};
  }
  std::vector<Drift> drifts = at_place(table->place(), [&] { return drifts_of_state(kernel); });
  if (const std::optional<Setting> invariants = table->find("invariants")) {
    for (const Setting& entry : invariants->entries()) {
      entry.parsed([&](const auto& text) { add_invariant(kernel, entry.key(), text, drifts); });
    }
  }
  if (const std::optional<Setting> tolerance = table->find("tolerance")) {
    const bool is_for_all = tolerance->kind() != Setting::Kind::table;
    for (const Setting& entry : is_for_all ? std::vector{*tolerance} : tolerance->entries()) {
      const double size = entry.number();
      at_place(entry.place(), [&] { set_tolerance(is_for_all ? "" : entry.key(), size, drifts); });
    }
  }
  return drifts;
}

} // namespace ulpgauge
